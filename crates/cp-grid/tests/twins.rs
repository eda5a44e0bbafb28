//! Each piece against a naive twin, on small grids with random move sets.

use std::collections::BTreeMap;

use cp_grid::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn grids(max_side: usize, max_value: u8) -> impl Strategy<Value = Grid<u8>> {
    (1..=max_side, 1..=max_side).prop_flat_map(move |(height, width)| {
        let cells = prop::collection::vec(0..=max_value, height * width);
        cells.prop_map(move |cells| Grid::from_vec(Shape { height, width }, cells))
    })
}

fn move_sets() -> impl Strategy<Value = [Step; 4]> {
    let step = (-3..=3isize, -3..=3isize).prop_map(|(down, right)| Step::new(down, right));
    prop_oneof![Just(SIDES), Just(DIAGONALS), prop::array::uniform4(step)]
}

/// By comparing `pos` with every cell.
fn naive_neighbors<T>(grid: &Grid<T>, pos: Pos, moves: &[Step]) -> Vec<Pos> {
    let step_to = |next: Pos| {
        Step::new(next.row as isize - pos.row as isize, next.col as isize - pos.col as isize)
    };
    moves
        .iter()
        .flat_map(|&step| grid.positions().filter(move |&next| step_to(next) == step))
        .collect()
}

/// Tries every move again until nothing improves.
fn naive_distances<S: Ord + Copy>(
    starts: &[S],
    moves: impl Fn(S) -> Vec<(S, u64)>,
) -> BTreeMap<S, u64> {
    let mut known: BTreeMap<S, u64> = starts.iter().map(|&start| (start, 0)).collect();
    loop {
        let before = known.clone();
        for (&state, &distance) in &before {
            for (next, cost) in moves(state) {
                let best = known.entry(next).or_insert(u64::MAX);
                *best = (distance + cost).min(*best);
            }
        }
        if known == before {
            return known;
        }
    }
}

/// Checks every distance, and that every route is made of moves and costs that much.
fn check_paths<S: Space, D: Copy + Ord + Into<u64>>(
    space: S,
    paths: &Paths<S, D>,
    starts: &[S::State],
    moves: impl Fn(S::State) -> Vec<(S::State, u64)>,
) where
    S::State: Ord + std::fmt::Debug,
{
    let expected = naive_distances(starts, &moves);
    assert!(paths.reached().map(|(state, far)| (state, far.into())).eq(expected.clone()));
    let is_odd = |state| space.index(state) % 2 == 1;
    let nearest = expected
        .iter()
        .filter(|(&state, _)| is_odd(state))
        .map(|(&state, &far)| (far, state))
        .min();
    assert_eq!(paths.nearest(is_odd).map(|(state, far)| (far.into(), state)), nearest);
    for state in (0..space.size()).map(|index| space.state(index)) {
        assert_eq!(paths.distance(state).map(Into::into), expected.get(&state).copied());
        let cost = paths.route(state).map(|route| {
            assert!(starts.contains(&route[0]) && route.ends_with(&[state]));
            let cost = |pair: &[S::State]| {
                moves(pair[0]).iter().find(|(next, _)| *next == pair[1]).unwrap().1
            };
            route.windows(2).map(cost).sum()
        });
        assert_eq!(cost, expected.get(&state).copied());
    }
}

/// The textbook's search, over a cell and the number of rationed moves made.
fn counting_rationed_moves<const N: usize>(
    open: &Grid<bool>,
    free: [Step; 4],
    rationed: [Step; N],
    ration: usize,
) -> Paths<StateSpace> {
    let moves = [&free.map(|step| (step, 0))[..], &rationed.map(|step| (step, 1))].concat();
    bfs(
        open.shape().with_states(ration + 1),
        [(Pos::ORIGIN, 0)],
        moves,
        |(pos, used), (step, cost)| {
            Some((open.step(pos, step)?, used + cost))
                .filter(|&(next, used)| open[next] && used <= ration)
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn neighbors(grid in grids(5, 0), moves in move_sets()) {
        for pos in grid.positions() {
            prop_assert_eq!(Vec::from_iter(grid.neighbors(pos, moves)), naive_neighbors(&grid, pos, &moves));
        }
    }

    #[test]
    fn shortest_paths(grid in grids(6, 5), moves in move_sets()) {
        let (shape, grid) = (grid.shape(), &grid);
        let starts: Vec<_> = grid.find_all(0).take(3).collect();
        let open = |pos| naive_neighbors(grid, pos, &moves).into_iter().filter(|&next| grid[next] != 5);
        let costing = |cost: fn(u8) -> u8| move |pos| Vec::from_iter(open(pos).map(|next| (next, cost(grid[next]).into())));

        let follow = |pos, step| grid.step(pos, step).filter(|&next| grid[next] != 5);
        check_paths(shape, &bfs(shape, starts.clone(), moves, follow), &starts, costing(|_| 1));
        let zero_one = |pos, step| follow(pos, step).map(|next| (next, u32::from(grid[next] % 2)));
        check_paths(shape, &zero_one_bfs(shape, starts.clone(), moves, zero_one), &starts, costing(|cell| cell % 2));
        let weighted = |pos, step| follow(pos, step).map(|next| (next, grid[next].into()));
        check_paths(shape, &dijkstra(shape, starts.clone(), moves, weighted), &starts, costing(|cell| cell));
    }

    #[test]
    fn search_with_extra_state(grid in grids(5, 2), moves in move_sets()) {
        let (space, starts) = (grid.shape().with_states(3), [(Pos::ORIGIN, 0)]);
        let enter = |next, sum: usize| (next, (sum + usize::from(grid[next])) % 3);
        let successors = |(pos, sum)| Vec::from_iter(grid.neighbors(pos, moves).map(|next| (enter(next, sum), 1)));
        let follow = |(pos, sum), step| Some(enter(grid.step(pos, step)?, sum));
        check_paths(space, &bfs(space, starts, moves, follow), &starts, successors);
        let paths = dijkstra(space, starts, moves, |state, step| Some((follow(state, step)?, 1)));
        check_paths(space, &paths, &starts, successors);
    }

    #[test]
    fn search_in_layers(grid in grids(4, 255), count in 1..4usize) {
        let (space, starts) = (grid.shape().layers(count), [(0, Pos::ORIGIN)]);
        let is_open = |&(layer, pos): &(usize, Pos)| grid[pos] >> (2 * layer) & 3 != 0;
        let touching = |(layer, pos): (usize, Pos)| {
            let near = space.places().filter(|&(other, at)| layer.abs_diff(other) + pos.manhattan(at) == 1);
            Vec::from_iter(near.filter(is_open).map(|next| (next, 1)))
        };
        let paths = bfs(space, starts, FACES, |place, face| space.step(place, face).filter(is_open));
        check_paths(space, &paths, &starts, touching);
    }

    #[test]
    fn edits(mut grid in grids(5, 255), places: [prop::sample::Index; 2]) {
        let mut rows = Vec::from_iter(grid.rows().map(<[u8]>::to_vec));
        let (height, width) = (rows.len(), rows[0].len());
        prop_assert_eq!((grid.height(), grid.width()), (height, width));
        let [(r, c), (s, d)] = places.map(|place| place.index(height * width)).map(|at| (at / width, at % width));

        grid.swap((r, c).into(), (s, d).into());
        (rows[r][c], rows[s][d]) = (rows[s][d], rows[r][c]);
        grid.row_mut(r).reverse();
        rows[r].reverse();
        grid.rows_mut().for_each(|row| row.rotate_left(1));
        rows.iter_mut().for_each(|row| row.rotate_left(1));
        *grid.get_mut(Pos::new(s, d)).unwrap() ^= 1;
        rows[s][d] ^= 1;
        prop_assert_eq!(grid.get_mut(Pos::new(0, width)), None);
        prop_assert_eq!(grid.row(s), &rows[s][..]);
        prop_assert_eq!(Grid::try_from(rows), Ok(grid));
    }

    #[test]
    fn steps(grid in grids(5, 0), [step, other, ..] in move_sets(), times in 0..9isize) {
        prop_assert_eq!(step * times, (0..times).map(|_| step).sum());
        prop_assert_eq!(step + other - other, step.turned_left().turned_right());
        prop_assert_eq!(step.turned_right().turned_right(), -step);
        let (shape, turned) = (grid.shape(), Shape { height: grid.width(), width: grid.height() });
        let turn = |pos: Pos| Pos::new(pos.col, shape.height - 1 - pos.row);
        let around = |mut at: isize, side: usize| {
            while !(0..side as isize).contains(&at) {
                at -= at.signum() * side as isize;
            }
            at as usize
        };
        for pos in grid.positions() {
            prop_assert_eq!(turned.step(turn(pos), step.turned_right()), shape.step(pos, step).map(turn));
            let (row, col) = (pos.row as isize + step.down * times, pos.col as isize + step.right * times);
            prop_assert_eq!(grid.wrapping_step(pos, step * times), Pos::new(around(row, shape.height), around(col, shape.width)));
        }
    }

    #[test]
    fn rationed_moves(grid in grids(24, 3), free in move_sets(), rationed in move_sets()) {
        let open = &Grid::from_fn(grid.shape(), |pos| pos == Pos::ORIGIN || grid[pos] != 0);
        let paths = counting_rationed_moves(open, free, rationed, 4);
        let within = |ration| Grid::from_fn(grid.shape(), |pos| (0..=ration).filter_map(|used| paths.distance((pos, used))).min());
        let mut table = RationedMoves::new(open, Pos::ORIGIN, free, rationed);
        for ration in 0..4 {
            prop_assert_eq!(Grid::from_fn(grid.shape(), |pos| table.distance(pos)), within(ration));
            prop_assert_eq!(table.allow_one_more(), within(ration) != within(ration + 1));
        }
    }

    #[test]
    fn longest_climb(grid in grids(20, 5), moves in move_sets()) {
        fn from(grid: &Grid<u8>, pos: Pos, moves: [Step; 4]) -> usize {
            let higher = grid.neighbors(pos, moves).filter(|&next| grid[next] > grid[pos]);
            1 + higher.map(|next| from(grid, next, moves)).max().unwrap_or(0)
        }
        let expected = grid.positions().map(|pos| from(&grid, pos, moves)).max();
        prop_assert_eq!(Some(Slopes::new(&grid, moves).longest_climb()), expected);
        // A climb that ends in a cell is, backwards, one that starts there on the grid upside down.
        let (upside_down, backwards) = (grid.map(|&height| 5 - height), moves.map(|step| -step));
        let each = Grid::from_fn(grid.shape(), |pos| from(&upside_down, pos, backwards) as u32);
        prop_assert_eq!(Slopes::new(&grid, moves).longest_climbs(), each);
    }

    /// Slope and noise decide how large the rounds of peeling are, and so which method takes them.
    #[test]
    fn longest_climb_on_a_noisy_slope(height in 1..90usize, width in 1..90usize, slope in 0..4u64, noise in 1..9u64, mut seed: u64, moves in move_sets()) {
        let grid = Grid::from_fn(Shape { height, width }, |pos| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            slope * (pos.row + pos.col) as u64 + (seed >> 33) % noise
        });
        let (mut order, mut lengths) = (Vec::from_iter(grid.positions()), Grid::filled(grid.shape(), 0));
        order.sort_by_key(|&pos| std::cmp::Reverse(grid[pos]));
        for pos in order {
            let higher = grid.neighbors(pos, moves).filter(|&next| grid[next] > grid[pos]);
            lengths[pos] = 1 + higher.map(|next| lengths[next]).max().unwrap_or(0);
        }
        prop_assert_eq!(Some(&Slopes::new(&grid, moves).longest_climb()), lengths.cells().iter().max());
    }

    #[test]
    fn regions(grid in grids(5, 2), [a, b, ..] in move_sets()) {
        let moves = [a, b, Step::new(-a.down, -a.right), Step::new(-b.down, -b.right)];
        let colors = Regions::of_links(grid.shape(), moves, |from, to| grid[from] == grid[to]);
        let ones = Regions::of_cells(grid.shape(), moves, |pos| grid[pos] == 1);
        for pos in grid.positions() {
            let alike = |from| naive_neighbors(&grid, from, &moves).into_iter().filter(|&to| grid[to] == grid[pos]);
            let region = Vec::from_iter(naive_distances(&[pos], |from| alike(from).map(|to| (to, 0)).collect()).into_keys());
            prop_assert_eq!(ones.label(pos).is_some(), grid[pos] == 1);
            for found in [&colors, &ones] {
                let Some(label) = found.label(pos) else { continue };
                prop_assert_eq!(&Vec::from_iter(grid.positions().filter(|&other| found.label(other) == Some(label))), &region);
                prop_assert_eq!(found.sizes()[label], region.len());
            }
        }
        prop_assert_eq!(colors.sizes().iter().sum::<usize>(), grid.shape().area());
    }

    #[test]
    fn prefix_sums(grid in grids(6, 255), ends: [prop::sample::Index; 4]) {
        let range = |ends: &[prop::sample::Index], side: usize| {
            let (a, b) = (ends[0].index(side + 1), ends[1].index(side + 1));
            a.min(b)..a.max(b)
        };
        let (rows, cols) = (range(&ends[..2], grid.shape().height), range(&ends[2..], grid.shape().width));
        let inside = grid.positions().filter(|pos| rows.contains(&pos.row) && cols.contains(&pos.col));
        let expected: u32 = inside.map(|pos| u32::from(grid[pos])).sum();
        prop_assert_eq!(PrefixSums::<u32>::new(&grid).sum(rows, cols), expected);
    }

    #[test]
    fn transforms(grid in grids(5, 255)) {
        let (last_row, last_col) = (grid.shape().height - 1, grid.shape().width - 1);
        for pos @ Pos { row, col } in grid.positions() {
            prop_assert_eq!(grid.transposed()[Pos::new(col, row)], grid[pos]);
            prop_assert_eq!(grid.rotated_clockwise()[Pos::new(col, last_row - row)], grid[pos]);
            prop_assert_eq!(grid.rotated_counterclockwise()[Pos::new(last_col - col, row)], grid[pos]);
            prop_assert_eq!(grid.flipped_left_right()[Pos::new(row, last_col - col)], grid[pos]);
            prop_assert_eq!(grid.flipped_top_bottom()[Pos::new(last_row - row, col)], grid[pos]);
        }
    }

    #[test]
    fn what_is_printed_reads_back(grid in grids(12, 9), separator in " ?") {
        let text = grid.display(&separator).to_string();
        prop_assert_eq!(&Scanner::new(text.as_bytes()).digit_grid(grid.shape()), &grid);
        let text = format!("{:3}", grid.display(""));
        prop_assert_eq!(Scanner::new(text.as_bytes()).grid(grid.shape(), int("a cell", 0..=9)), grid);
    }
}

#[test]
fn rationed_moves_sort_distances_of_several_bytes() {
    // Corridors that wind back and forth, 3,000 cells in all.
    let is_open = |Pos { row, col }| row % 2 == 0 || col == if row % 4 == 1 { 99 } else { 0 };
    let open = &Grid::from_fn(Shape { height: 61, width: 100 }, is_open);
    let paths = counting_rationed_moves(open, SIDES, KNIGHT, 2);
    let mut table = RationedMoves::new(open, Pos::ORIGIN, SIDES, KNIGHT);
    assert!(table.allow_one_more() && table.allow_one_more());
    for pos in open.positions() {
        assert_eq!(
            table.distance(pos),
            (0..3).filter_map(|used| paths.distance((pos, used))).min()
        );
    }
}

#[test]
fn rationed_moves_retrace_a_plain_that_keeps_getting_closer() {
    for (tooth, sparseness) in [(2, 3), (2, 100), (6, 4), (6, 7)] {
        let is_open = |Pos { row, col }| match row.saturating_sub(tooth) {
            0 => col % 2 == 0 || row == if col % 4 == 1 { tooth } else { 0 },
            1..=3 => col > 37,
            _ => (row * row * 31 + col * col * 17 + row * col) % 101 % sparseness != 0,
        };
        let open = &Grid::from_fn(Shape::square(40), is_open);
        let paths = counting_rationed_moves(open, SIDES, KNIGHT, 12);
        let mut table = RationedMoves::new(open, Pos::ORIGIN, SIDES, KNIGHT);
        for ration in 1..=12 {
            table.allow_one_more();
            let within = |pos| (0..=ration).filter_map(|used| paths.distance((pos, used))).min();
            assert!(
                open.positions().all(|pos| table.distance(pos) == within(pos)),
                "{tooth} {ration}"
            );
        }
    }
}

#[test]
fn a_climb_may_visit_every_cell() {
    let snake = |Pos { row, col }| row * 90 + if row % 2 == 0 { col } else { 89 - col };
    assert_eq!(Slopes::new(&Grid::from_fn(Shape::square(90), snake), SIDES).longest_climb(), 8100);
}

#[test]
#[should_panic(expected = "row 0, column 3 is outside a grid of 2 rows and 3 columns")]
fn a_column_past_the_edge_does_not_reach_the_next_row() {
    let grid = Grid::filled(Shape { height: 2, width: 3 }, 0);
    std::hint::black_box(grid[Pos::new(0, 3)]);
}
