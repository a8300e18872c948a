//! The ontology. `bioreward.Ontology` adds the cache of loaded files, and pickling.

use std::path::PathBuf;
use std::sync::Arc;

use bioreward_core::ontology;
use bioreward_core::term::{Aspect, Term};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString};

use crate::errors::{file_error, value_error};
use crate::go_gold::ids;

#[pyclass(frozen, subclass, module = "bioreward._native")]
pub struct Ontology(pub Arc<ontology::Ontology>);

impl Ontology {
    fn look_up<'a, T>(
        &'a self,
        id: &str,
        get: impl FnOnce(&'a ontology::Ontology, Term) -> Option<T>,
    ) -> PyResult<T> {
        Term::exact(id).and_then(|term| get(&self.0, term)).ok_or_else(|| {
            let state = if self.is_obsolete(id) { "obsolete" } else { "not in the ontology" };
            PyKeyError::new_err(format!("{id} is {state}"))
        })
    }
}

#[pymethods]
impl Ontology {
    /// Takes two paths or, with `from_text`, the two texts that `_texts` returned.
    #[new]
    #[pyo3(signature = (obo, ia, *, from_text = false))]
    fn new(obo: &Bound<PyAny>, ia: &Bound<PyAny>, from_text: bool) -> PyResult<Self> {
        let py = obo.py();
        let ontology = if from_text {
            let mut ontology = ontology::Ontology::from_obo(obo.extract()?).map_err(value_error)?;
            if !ia.is_none() {
                ontology.read_ia(ia.extract()?).map_err(value_error)?;
            }
            ontology
        } else {
            let (obo, ia): (PathBuf, Option<PathBuf>) = (obo.extract()?, ia.extract()?);
            py.detach(|| ontology::Ontology::load(&obo, ia.as_deref())).map_err(file_error)?
        };
        Ok(Self(Arc::new(ontology)))
    }

    fn _texts(&self) -> (String, Option<String>) {
        (self.0.to_obo(), self.0.to_ia())
    }

    /// The file's `data-version`, such as "releases/2023-01-01", or None.
    #[getter]
    fn release(&self) -> Option<&str> {
        self.0.release()
    }

    /// Whether information accretion weights were loaded.
    #[getter]
    fn has_ia(&self) -> bool {
        self.0.has_ia()
    }

    /// The name of a current or obsolete term. KeyError if it is unknown.
    fn name(&self, term: &str) -> PyResult<&str> {
        self.look_up(term, ontology::Ontology::name)
    }

    /// The primary ID of a current term. KeyError if it is unknown or obsolete.
    fn resolve(&self, term: &str) -> PyResult<String> {
        Ok(self.look_up(term, ontology::Ontology::resolve)?.to_string())
    }

    /// The aspect of a current term. KeyError if it is unknown or obsolete.
    fn aspect(&self, term: &str) -> PyResult<&'static str> {
        Ok(self.look_up(term, ontology::Ontology::aspect)?.key())
    }

    /// The ancestors of a current term, without itself. KeyError if it is unknown or obsolete.
    fn ancestors(&self, term: &str) -> PyResult<std::collections::HashSet<String>> {
        Ok(self.look_up(term, ontology::Ontology::ancestors)?.iter().map(Term::to_string).collect())
    }

    /// The IDs that propagation would not add for another of `terms`, as given and in order.
    fn _most_specific<'py>(
        &self,
        terms: &Bound<'py, PyAny>,
        aspect: &str,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (given, terms) = exact_terms(terms)?;
        let kept = self.0.most_specific(&terms, aspect_named(aspect)?);
        Ok(kept.into_iter().map(|index| given[index].clone()).collect())
    }

    /// `terms` as `propagate=True` grades them: sorted primary IDs, with their ancestors.
    fn _with_ancestors(&self, terms: &Bound<PyAny>, aspect: &str) -> PyResult<Vec<String>> {
        Ok(ids(&self.0.with_ancestors(&exact_terms(terms)?.1, aspect_named(aspect)?)))
    }

    /// Each current term of an aspect, with its name, in the file's order.
    fn _names<'py>(&self, py: Python<'py>, aspect: &str) -> PyResult<Bound<'py, PyDict>> {
        self.0
            .names(aspect_named(aspect)?)
            .map(|(id, name)| (id.to_string(), name))
            .into_py_dict(py)
    }

    /// The current term that `term_names=True` takes this name or synonym for, or None.
    fn _term_named(&self, name: &Bound<PyString>) -> Option<String> {
        self.0.name_index().get(name.to_str().ok()?).map(|term| term.to_string())
    }

    /// Whether the ontology has `term`, marked as obsolete.
    fn is_obsolete(&self, term: &str) -> bool {
        Term::exact(term).is_some_and(|term| self.0.is_obsolete(term))
    }

    /// Whether `term` is the primary or an alternative ID of a current term.
    fn __contains__(&self, term: &str) -> bool {
        Term::exact(term).and_then(|term| self.0.resolve(term)).is_some()
    }

    /// The number of current terms.
    fn __len__(&self) -> usize {
        self.0.size()
    }
}

/// The items of an iterable, and the terms that they are.
fn exact_terms<'py>(ids: &Bound<'py, PyAny>) -> PyResult<(Vec<Bound<'py, PyAny>>, Vec<Term>)> {
    let term = |id: &Bound<PyAny>| {
        let term = id.extract().ok().and_then(Term::exact);
        term.ok_or_else(|| value_error(format!("{id:?} is not \"GO:\" and seven digits")))
    };
    let ids = ids.try_iter()?.collect::<PyResult<Vec<_>>>()?;
    ids.iter().map(term).collect::<PyResult<_>>().map(|terms| (ids, terms))
}

fn aspect_named(key: &str) -> PyResult<Aspect> {
    Aspect::from_key(key).ok_or_else(|| value_error(format!("{key:?} is not an aspect")))
}
