//! `cargo bench -p cp-grid`: the library beside plain code, as ratios measured in one run.

mod by_hand;

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use cp_grid::*;
use proconio::source::once::OnceSource;

const SIDE: usize = 500;
/// Cells run from 0 to 99, so a quarter are walls.
const WALL: u8 = 75;
const TURNS: usize = 41;
const MAX_SEARCH_RATIO: f64 = 1.2;
const MAX_READING_RATIO: f64 = 1.0 / 3.0;

fn main() -> ExitCode {
    let mut state = 1u64;
    let mut random = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as u32
    };
    let shape = black_box(Shape::square(SIDE));
    let numbers = Grid::from_fn(shape, |_| random() % 1_000_000).display(" ").to_string();
    let near_a_corner = |pos: Pos| !(5..2 * SIDE - 6).contains(&(pos.row + pos.col));
    let grid =
        &Grid::from_fn(shape, |pos| if near_a_corner(pos) { 1 } else { (random() % 100) as u8 });
    let (cells, start, goal) = (grid.cells(), [Pos::ORIGIN], shape.bottom_right());

    let reading = || {
        Scanner::new(numbers.as_bytes()).grid(shape, int("a cell", 0..=1_000_000u32))[goal].into()
    };
    let proconio = || {
        proconio::input! { from OnceSource::from(numbers.as_str()), rows: [[u32; SIDE]; SIDE] }
        rows[SIDE - 1][SIDE - 1].into()
    };
    let plain = || {
        let paths = bfs(shape, start, SIDES, |pos, step| {
            grid.step(pos, step).filter(|&next| grid[next] < WALL)
        });
        black_box(paths).distance(goal).unwrap().into()
    };
    let with_state = || {
        let paths = bfs(shape.with_states(2), [(Pos::ORIGIN, 0)], SIDES, |(pos, broken), step| {
            let next = grid.step(pos, step)?;
            let broken = broken + usize::from(grid[next] >= WALL);
            (broken < 2).then_some((next, broken))
        });
        black_box(paths).distance((goal, 1)).unwrap().into()
    };
    let zero_one = || {
        let paths = zero_one_bfs(shape, start, SIDES, |pos, step| {
            grid.step(pos, step).map(|next| (next, u32::from(grid[next] % 2)))
        });
        black_box(paths).distance(goal).unwrap().into()
    };
    let weighted = || {
        let paths = dijkstra(shape, start, SIDES, |pos, step| {
            grid.step(pos, step).map(|next| (next, grid[next].into()))
        });
        black_box(paths).distance(goal).unwrap()
    };
    let regions =
        || black_box(Regions::of_cells(shape, SIDES, |pos| grid[pos] < WALL)).count() as u64;

    let met = [
        race("Scanner::grid / proconio", MAX_READING_RATIO, &reading, &proconio),
        race("bfs / by hand", MAX_SEARCH_RATIO, &plain, &|| by_hand::bfs(cells)),
        race("bfs with state / by hand", MAX_SEARCH_RATIO, &with_state, &|| {
            by_hand::bfs_breaking_one_wall(cells)
        }),
        race("zero_one_bfs / by hand", MAX_SEARCH_RATIO, &zero_one, &|| {
            by_hand::zero_one_bfs(cells)
        }),
        race("dijkstra / by hand", MAX_SEARCH_RATIO, &weighted, &|| by_hand::dijkstra(cells)),
        race("Regions / by hand", MAX_SEARCH_RATIO, &regions, &|| by_hand::regions(cells)),
    ];
    if met.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

/// Prints the medians of two ways to one answer, and returns whether their ratio is within `limit`.
fn race(name: &str, limit: f64, ours: &dyn Fn() -> u64, theirs: &dyn Fn() -> u64) -> bool {
    assert_eq!(ours(), theirs(), "{name}");
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..TURNS {
        for (times, job) in times.iter_mut().zip([ours, theirs]) {
            let started = Instant::now();
            black_box(job());
            times.push(started.elapsed());
        }
    }
    let [ours, theirs] =
        times.map(|mut times| times.select_nth_unstable(TURNS / 2).1.as_secs_f64() * 1000.0);
    println!(
        "{name:26} {ours:6.2} ms / {theirs:6.2} ms = {:.2} (at most {limit:.2})",
        ours / theirs
    );
    ours / theirs <= limit
}
