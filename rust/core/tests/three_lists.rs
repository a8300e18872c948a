//! The fast distance against general Zhang-Shasha.

mod support;

use fastrand::Rng;
use support::{Lists, check};

fn all_triples(lists: &[Vec<u32>]) -> Vec<Lists> {
    let n = lists.len();
    (0..n * n * n).map(|i| [i / n / n, i / n % n, i % n].map(|j| lists[j].clone())).collect()
}

fn random_pair(rng: &mut Rng, max_length: usize) -> (Lists, Lists) {
    let alphabet = rng.u32(1..=3 * max_length as u32);
    let mut list = || {
        let length = if rng.u8(..4) == 0 { 0 } else { rng.usize(..=max_length) };
        (0..length).map(|_| rng.u32(..alphabet)).collect::<Vec<_>>()
    };
    let (mut answer, mut gold) = ([list(), list(), list()], [list(), list(), list()]);
    // Terms under the wrong key are what make a mapping across lists the best one.
    if rng.bool() {
        for list in &gold {
            let (into, keep) = (rng.usize(..3), rng.u8(..));
            answer[into].truncate(rng.usize(..4));
            answer[into].extend(list.iter().filter(|_| rng.u8(..) <= keep));
        }
    }
    answer.iter_mut().chain(&mut gold).for_each(|list| list.sort());
    gold.iter_mut().for_each(Vec::dedup);
    (answer, gold)
}

#[test]
fn every_small_pair() {
    let subsets: Vec<Vec<u32>> =
        (0..8).map(|bits| (0..3).filter(|i| bits >> i & 1 == 1).collect()).collect();
    let repeats_and_junk = [vec![0, 0], vec![1, 1, 2], vec![3], vec![1, 3]];
    let golds = all_triples(&subsets);
    for answer in all_triples(&[&subsets[..], &repeats_and_junk].concat()) {
        golds.iter().for_each(|gold| _ = check(&answer, gold));
    }
}

#[test]
fn random_pairs() {
    let mut rng = Rng::with_seed(1);
    for round in 0..100_000 {
        let (answer, gold) = random_pair(&mut rng, [4, 8, 16, 30][round % 4]);
        check(&answer, &gold);
    }
}

#[test]
fn lists_longer_than_a_word() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..2_000 {
        let (answer, gold) = random_pair(&mut rng, 200);
        check(&answer, &gold);
    }
}

#[test]
fn a_list_under_the_wrong_key_costs_only_keys() {
    let terms: Vec<u32> = (0..50).collect();
    assert_eq!(check(&[terms.clone(), vec![], vec![]], &[vec![], terms, vec![]]), 3);
}
