//! The distance in little memory against general Zhang-Shasha, on trees of any shape.

use bioreward_core::ted::{self, Tree, TreeBuilder};
use fastrand::Rng;

fn random_tree(rng: &mut Rng) -> Tree {
    let (mut builder, mut depth) = (TreeBuilder::default(), 1);
    builder.open(0);
    let (labels, closing) = (rng.u32(1..6), rng.u8(..220));
    for _ in 0..rng.usize(..25) {
        while depth > 1 && rng.u8(..) < closing {
            builder.close();
            depth -= 1;
        }
        builder.open(rng.u32(..labels));
        depth += 1;
    }
    (0..depth).for_each(|_| builder.close());
    builder.finish()
}

#[test]
fn random_pairs() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..20_000 {
        let (a, b) = (random_tree(&mut rng), random_tree(&mut rng));
        assert_eq!(ted::shallow::distance(&a, &b), ted::unlimited_distance(&a, &b), "{a:?} {b:?}");
    }
}
