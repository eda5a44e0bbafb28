//! Random crate graphs. Every crate uses the same few names, so a wrong resolution still compiles,
//! and every piece of code has a number of its own, so it shows in the output.
//!
//! No block ends in a temporary with a destructor. Edition 2024 drops that earlier, so the code
//! would really differ.

use fastrand::Rng;

/// A piece of a library, with the ways to get a `u64` from it. `#` is a new number, `@` a call into
/// a dependency, `~` the path of the crate, and `%` a block's way to import all of that crate.
const PIECES: &[(&str, &[&str])] = &[
    ("pub fn value() -> u64 { # + @ }", &["~::value()", "::~::value()", "{ use ~::value as v; v() }", "{ % value() }"]),
    (
        "mod deep { pub(crate) fn own() -> u64 { # + @ } pub mod er { pub fn far() -> u64 { crate::deep::own() + super::own() } } }
         pub use self::deep::er::*;",
        &["~::far()", "{ % far() }"],
    ),
    (
        "pub mod ping { pub use crate::pong::*; pub const LEFT: u64 = #; }
         pub mod pong { pub use crate::ping::*; pub const RIGHT: u64 = #; pub fn both() -> u64 { LEFT + @ } }",
        &["~::ping::RIGHT", "~::ping::both()", "{ use ~::pong::LEFT; let text = format!(\"{LEFT}\"); let read = text.parse::<u64>().unwrap(); read }"],
    ),
    (
        "pub struct Shadow; pub trait Get { fn get(&self) -> u64 { # } fn via(&self) -> u64 { self.get() + @ } }
         impl Get for Shadow {} impl Shadow { pub fn get(&self) -> u64 { # } }",
        &["{ % Shadow.get() }", "{ % Shadow.via() }", "~::Get::get(&~::Shadow)", "(&~::Shadow as &dyn ~::Get).get()"],
    ),
    (
        "pub struct Hidden; pub trait Peek { fn peek(&self) -> u64 { # } } impl Peek for Hidden {}
         impl Hidden { pub(crate) fn peek(&self) -> u64 { # } } pub fn inside() -> u64 { Hidden.peek() }",
        &["{ use ~::Peek; ~::Hidden.peek() }", "~::inside()"],
    ),
    (
        "pub struct Count(pub u64); impl Iterator for Count { type Item = u64;
           fn next(&mut self) -> Option<u64> { self.0 = self.0.checked_sub(1)?; Some(#) } fn count(self) -> usize { # } }",
        &["~::Count(2).sum::<u64>()", "(~::Count(2).count() as u64)"],
    ),
    (
        "pub struct Loud; impl Drop for Loud { fn drop(&mut self) { println!(\"dropped {}\", # + @) } }
         pub fn make() -> impl Sized { Loud }",
        &["{ let _kept = ~::make(); 1 }", "{ let _kept = ~::Loud; 2 }"],
    ),
    (
        "pub mod slices { pub trait Any { fn any(&self) -> u64; } impl<T> Any for [T] { fn any(&self) -> u64 { # } }
         pub trait Near { fn any(self) -> u64; } impl Near for [u8; 1] { fn any(self) -> u64 { # + super::value() } } }",
        &["{ use ~::slices::Any; [0u8].any() }", "{ use ~::slices::*; [0u8].any() }"],
),
    (
        "#[derive(Clone, Copy)] pub struct Num(pub u64);
         macro_rules! operator { ($($t:ident $f:ident)*) => { $(impl std::ops::$t for Num { type Output = u64;
           fn $f(self, other: Num) -> u64 { self.0 + other.0 + # + stringify!($f).len() as u64 } })* } }
         operator!(Add add BitXor bitxor); impl From<Num> for u64 { fn from(_: Num) -> u64 { # + @ } }",
        &["(~::Num(1) + ~::Num(2))", "(~::Num(1) ^ ~::Num(2))", "u64::from(~::Num(0))"],
    ),
    (
        "pub fn helper() -> u64 { # + @ }
         #[macro_export] macro_rules! pick { () => { $crate::helper() }; (2) => { # }; ($x:expr) => { $x * $crate::pick!() % # }; }",
        &["~::pick!()", "~::pick!(2)", "~::pick!(1 + 1)", "{ use ~::pick as chosen; chosen!(3) }"],
    ),
    ("mod macros { #[macro_export] macro_rules! home { () => { crate::HOME + # } } }", &["~::home!()"]),
    (
        "#[cfg(feature = \"on\")] pub fn gated() -> u64 { # } #[cfg(not(feature = \"on\"))] pub fn gated() -> u64 { # + @ }",
        &["~::gated()"],
    ),
    (
        "pub static TICKS: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(#);
         pub fn tick() -> u64 { TICKS.fetch_add(1, std::sync::atomic::Ordering::SeqCst) }",
        &["~::tick()"],
    ),
    (
        "pub mod outer { pub mod inner { pub const WALL: u64 = #; } }",
        &[
            "{ use ~::outer::*; use inner::*; match 0u64 { WALL => 1, _ => 2 } }",
            "{ mod local { pub use ~::outer::inner::*; } use local::*; match 0u64 { WALL => 3, _ => 4 } }",
        ],
    ),
    (
        "macro_rules! twice { ($($t:tt)*) => { $($t)* * 2 } }
         macro_rules! size { ($name:ident, $n:expr) => { pub const $name: u64 = twice!($n); } } size!(NODES, # + 5);",
        &["~::NODES"],
    ),
    (
        "macro_rules! asks { ($m:meta) => { cfg!($m) } } macro_rules! passes_on { ($m:meta) => { asks!($m) } }
         pub fn forwarded() -> u64 { if passes_on!(feature = \"on\") { # } else { # } }
         pub fn renamed() -> u64 { use std::cfg as c; if c!(feature = \"on\") { # } else { # } }
         pub fn selected() -> u64 { cfg_select! { feature = \"on\" => { # } _ => { # } } }",
        &["~::forwarded()", "~::renamed()", "~::selected()"],
    ),
    (
        "pub struct Sink(pub u64); impl Sink { pub fn write_fmt(&mut self, _: std::fmt::Arguments) { self.0 = # } }
         impl std::fmt::Write for Sink { fn write_str(&mut self, _: &str) -> std::fmt::Result { self.0 = #; Ok(()) } }",
        &["{ use std::fmt::Write; let mut sink = ~::Sink(0); let _ = write!(sink, \"x\"); sink.0 }"],
    ),
    (
        "#[derive(Default)] pub struct Named; #[derive(Default)] pub struct Inferred; pub trait Pick { fn pick(&self) -> u64; }
         impl Pick for (u8, Named) { fn pick(&self) -> u64 { # } } impl Pick for (i32, Inferred) { fn pick(&self) -> u64 { # } }
         pub fn picked(choice: impl Pick) -> u64 { choice.pick() }",
        &["{ let _ = ~::Named; ~::picked((1, Default::default())) }"],
    ),
    (
        "macro_rules! kind { ($bound:path) => { # }; ($($other:tt)*) => { # }; } pub fn sugar() -> u64 { kind!(Fn(u8) -> u8) }",
        &["~::sugar()"],
    ),
];

const LIBRARIES: usize = 4;

pub fn workspace(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut text = format!("// judge: {}\n", ["generic", "library-checker"][rng.usize(..2)]);
    for index in 0..=LIBRARIES {
        let is_app = index == LIBRARIES;
        let name = if is_app { "app".to_owned() } else { format!("lib{index}") };
        text += &format!("//- {name} {}\n", ["2018", "2021"][rng.usize(..2)]);
        let mut dependencies = Vec::new();
        for other in 0..index {
            if is_app || rng.bool() {
                // An alias may be the real name of another library.
                let alias =
                    format!("lib{}", (other + index * usize::from(seed % 2 == 1)) % LIBRARIES);
                let features = if rng.u8(..4) == 0 { "'on'" } else { "" };
                text += &format!(
                    "//+ {alias} = {{ package = 'lib{other}', path = '../lib{other}', features = [{features}] }}\n"
                );
                dependencies.push(alias);
            }
        }
        text += &format!("//+ [features]\n//+ on = []\nconst HOME: u64 = {};\n", rng.u32(..));
        if is_app {
            let lines = (0..14)
                .map(|_| format!("println!(\"{{}}\", {});\n", call(&dependencies, &mut rng)));
            text += &format!("fn main() {{\n{}}}\n", String::from_iter(lines));
        } else {
            text += "pub fn UNUSED_MARKER() -> u64 { value() }\n";
            for (piece, _) in PIECES {
                text += &fill_in(piece, &dependencies, &mut rng);
            }
        }
    }
    text
}

fn fill_in(piece: &str, dependencies: &[String], rng: &mut Rng) -> String {
    let mut text = String::new();
    for (at, symbol) in piece.char_indices() {
        match symbol {
            '#' if !piece[at..].starts_with("#[") => text += &rng.u32(1..1_000_000).to_string(),
            '@' => text += &call(dependencies, rng),
            _ => text.push(symbol),
        }
    }
    text + "\n"
}

fn call(dependencies: &[String], rng: &mut Rng) -> String {
    let Some(krate) = rng.choice(dependencies) else { return "0".to_owned() };
    let (_, ways) = rng.choice(PIECES).unwrap();
    let way = rng.choice(*ways).unwrap().replace('%', "use ~::*;").replace('~', krate);
    format!("({way})")
}
