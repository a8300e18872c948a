//! Any text is refused, or read as an ontology that survives being written and read again.

#![no_main]

use bioreward_core::ontology::Ontology;
use bioreward_core::term::Aspect;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (obo, ia) = text.split_once('\0').unwrap_or((text, ""));
    let Ok(mut ontology) = Ontology::from_obo(obo) else { return };
    let _ = ontology.read_ia(ia);

    let mut copy = Ontology::from_obo(&ontology.to_obo()).unwrap();
    if let Some(ia) = ontology.to_ia() {
        copy.read_ia(&ia).unwrap();
    }
    assert_eq!((copy.to_obo(), copy.to_ia()), (ontology.to_obo(), ontology.to_ia()));
    for root in Aspect::ALL.map(Aspect::root) {
        assert_eq!(copy.ancestors(root), ontology.ancestors(root));
    }
});
