//! Greedily picks, as the next function, the one that has most in common with those just before it.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

const SNIPPET_BYTES: usize = 6;
const WINDOW_BYTES: usize = 28_000;
/// A snippet that more functions have is in every window anyway.
const MOST_HOLDERS: usize = 30;

/// The index of each body, once.
pub fn order(bodies: &[&[u8]]) -> Vec<usize> {
    let (mut window, mut order) = (Window::new(bodies), Vec::new());
    let mut left: Vec<usize> = (0..bodies.len()).collect();
    while let Some(best) = (0..left.len()).max_by_key(|&place| window.likeness(left[place])) {
        window.add(left[best]);
        order.push(left.swap_remove(best));
    }
    order
}

/// A few bytes that several functions have.
struct Snippet {
    functions: Vec<usize>,
    /// A rare snippet says more than a common one.
    weight: i64,
    /// How many functions in the window have it.
    present: i64,
}

/// The latest functions, which the next one can refer back to.
struct Window<'a> {
    bodies: &'a [&'a [u8]],
    latest: VecDeque<usize>,
    snippets: Vec<Snippet>,
    snippets_of: Vec<Vec<usize>>,
    /// For each function, the weight of its snippets that are in the window, and of them all.
    weights: Vec<(i64, i64)>,
}

impl<'a> Window<'a> {
    fn new(bodies: &'a [&'a [u8]]) -> Self {
        let mut holders: FxHashMap<&[u8], Vec<usize>> = FxHashMap::default();
        for (function, body) in bodies.iter().enumerate() {
            for snippet in body.windows(SNIPPET_BYTES) {
                let functions = holders.entry(snippet).or_default();
                functions.extend(Some(function).filter(|last| functions.last() != Some(last)));
            }
        }
        let (mut snippets, mut snippets_of) = (Vec::new(), vec![Vec::new(); bodies.len()]);
        let mut weights = vec![(0, 1); bodies.len()];
        for functions in
            holders.into_values().filter(|functions| (2..MOST_HOLDERS).contains(&functions.len()))
        {
            let weight = (1_000_000 / functions.len() as i64).isqrt();
            for &function in &functions {
                snippets_of[function].push(snippets.len());
                weights[function].1 += weight;
            }
            snippets.push(Snippet { functions, weight, present: 0 });
        }
        Self { bodies, latest: VecDeque::new(), snippets, snippets_of, weights }
    }

    fn likeness(&self, function: usize) -> i64 {
        let (shared, all) = self.weights[function];
        shared * 1_000_000 / all
    }

    fn add(&mut self, function: usize) {
        self.latest.push_back(function);
        self.count(function, 1);
        while self.latest.iter().map(|&function| self.bodies[function].len()).sum::<usize>() > WINDOW_BYTES
            && let Some(oldest) = self.latest.pop_front()
        {
            self.count(oldest, -1);
        }
    }

    fn count(&mut self, function: usize, change: i64) {
        for &snippet in &self.snippets_of[function] {
            let Snippet { functions, weight, present } = &mut self.snippets[snippet];
            let appearance = (*present + change).signum() - present.signum();
            *present += change;
            for &other in functions.iter().take_while(|_| appearance != 0) {
                self.weights[other].0 += appearance * *weight;
            }
        }
    }
}
