//! `bioreward._native`: converts arguments, calls the core, and converts the results back.

mod errors;
mod go;
mod go_gold;
mod messages;
mod ontology;
mod pubmedqa;
mod reply;
mod results;
mod scoring;
mod trees;

#[pyo3::pymodule]
mod _native {
    use bioreward_core::status::Status;
    use bioreward_core::term::Aspect;
    use bioreward_core::{go, pubmedqa};
    use pyo3::prelude::*;
    use pyo3::types::PyTuple;

    #[pymodule_export]
    use crate::go::{GoScorer, go_metrics};
    #[pymodule_export]
    use crate::go_gold::GoGold;
    #[pymodule_export]
    use crate::messages::{read_reply, reply_text};
    #[pymodule_export]
    use crate::ontology::Ontology;
    #[pymodule_export]
    use crate::pubmedqa::PubMedQAScorer;
    #[pymodule_export]
    use crate::results::{BatchScore, Score};
    #[pymodule_export]
    use crate::trees::{json_tree_distance, tree_edit_distance};

    #[pymodule_init]
    fn constants(module: &Bound<PyModule>) -> PyResult<()> {
        let py = module.py();
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        module.add("STATUSES", PyTuple::new(py, Status::ALL.map(Status::name))?)?;
        module.add("ASPECTS", PyTuple::new(py, Aspect::ALL.map(Aspect::key))?)?;
        module.add("MAX_GOLD_TERMS", go::MAX_GOLD_TERMS)?;
        module.add("GO_METRICS", PyTuple::new(py, go::Go::all_metric_names())?)?;
        module.add("PUBMEDQA_METRICS", PyTuple::new(py, pubmedqa::Metrics::NAMES)?)
    }
}
