//! The fast distance equals general Zhang-Shasha.

#![no_main]

#[path = "../../core/tests/support/mod.rs"]
mod support;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut lists = bytes.split(|&byte| byte == u8::MAX);
    let mut next_three = || {
        [(); 3].map(|()| {
            let mut list: Vec<u32> =
                lists.next().unwrap_or_default().iter().map(|&byte| byte.into()).collect();
            list.sort();
            list
        })
    };
    let (answer, mut gold) = (next_three(), next_three());
    gold.iter_mut().for_each(Vec::dedup);
    support::check(&answer, &gold);
});
