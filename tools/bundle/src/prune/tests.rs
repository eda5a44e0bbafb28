//! What stays of a library, in programs held in memory.

use crate::fixture::assert_bundles_to;

#[test]
fn what_no_path_reaches_goes() {
    assert_bundles_to(
        "//- app lib
        fn main() { lib::outer() }
        //- lib
        pub fn outer() { inner() }
        fn inner() {}
        pub fn unused() { inner() }",
        "fn main() { lib::outer() } mod lib { pub fn outer() { inner() } fn inner() {} }",
    );
}

#[test]
fn a_destructor_stays_with_its_type_though_nothing_names_it() {
    assert_bundles_to(
        "//- app lib
        fn main() { lib::Used; }
        //- lib
        pub struct Used;
        pub struct Unused;
        impl Drop for Used { fn drop(&mut self) {} }
        impl Drop for Unused { fn drop(&mut self) {} }",
        "fn main() { lib::Used; }
        mod lib { pub struct Used; impl Drop for Used { fn drop(&mut self) {} } }",
    );
}

#[test]
fn a_macro_keeps_the_arms_that_run() {
    assert_bundles_to(
        "//- app lib
        fn main() { lib::two() }
        //- lib
        macro_rules! pick { (1) => { one() }; (2) => { () }; }
        fn one() {}
        pub fn two() { pick!(2) }",
        "fn main() { lib::two() }
        mod lib { macro_rules! pick { (2) => { () }; } pub fn two() { pick!(2) } }",
    );
}

#[test]
fn features_are_settled_and_platforms_are_not() {
    assert_bundles_to(
        r#"//- app lib
        fn main() { lib::get() }
        //- lib
        #[cfg(all(feature = "on", unix))] pub fn get() {}
        #[cfg(feature = "off")] pub fn get() {}
        #[cfg(windows)] pub fn get() {}"#,
        "fn main() { lib::get() }
        mod lib { #[cfg(unix)] pub fn get() {} #[cfg(windows)] pub fn get() {} }",
    );
}
