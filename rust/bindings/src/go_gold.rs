//! GO gold, and the prompt's candidates, from their Python forms.

use std::borrow::Cow;

use bioreward_core::go::{Gold, GoldError};
use bioreward_core::term::{Aspect, Term};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyBytes, PyDict, PyList, PyMapping, PyString};

use crate::errors::{value_error, wrong_type};
use crate::scoring::HeldGold;

/// Gold that is checked and parsed once, from a mapping of aspect to IDs or its JSON text.
#[pyclass(frozen, module = "bioreward")]
pub struct GoGold(Gold);

#[pymethods]
impl GoGold {
    #[new]
    fn new(gold: Bound<PyAny>) -> PyResult<Self> {
        Ok(Self(HeldGoGold::new(gold)?.get()?.into_owned()))
    }

    fn _lists<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let lists = PyDict::new(py);
        for (aspect, terms) in Aspect::ALL.into_iter().zip(self.0.terms()) {
            lists.set_item(aspect.key(), ids(terms))?;
        }
        Ok(lists)
    }

    fn _lengths(&self) -> (usize, usize, usize) {
        self.0.terms().map(<[Term]>::len).into()
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyDict>,)> {
        Ok((self._lists(py)?,))
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("GoGold({})", self._lists(py)?))
    }
}

pub enum HeldGoGold {
    Prepared(Py<GoGold>),
    /// Parsed when its turn comes, by whichever thread scores it.
    Json(PyBackedStr),
    Converted(Box<Gold>),
}

impl HeldGold for HeldGoGold {
    type Gold = Gold;

    fn new(gold: Bound<PyAny>) -> PyResult<Self> {
        if let Ok(prepared) = gold.cast_exact::<GoGold>() {
            Ok(Self::Prepared(prepared.clone().unbind()))
        } else if gold.is_instance_of::<PyString>() {
            Ok(Self::Json(gold.extract()?))
        } else if let Ok(mapping) = gold.cast::<PyMapping>() {
            Ok(Self::Converted(Box::new(gold_from_mapping(mapping)?)))
        } else {
            Err(wrong_type("gold is a GoGold, a mapping of aspect to IDs, or its JSON text", &gold))
        }
    }

    fn get(&self) -> PyResult<Cow<'_, Gold>> {
        match self {
            Self::Prepared(gold) => Ok(Cow::Borrowed(&gold.get().0)),
            Self::Json(text) => text.parse().map(Cow::Owned).map_err(value_error),
            Self::Converted(gold) => Ok(Cow::Borrowed(gold)),
        }
    }
}

fn gold_from_mapping(mapping: &Bound<PyMapping>) -> PyResult<Gold> {
    let mut lists: [Vec<Term>; 3] = Default::default();
    for item in mapping.items()? {
        let (key, ids): (Bound<PyAny>, Bound<PyAny>) = item.extract()?;
        let aspect = key.extract().ok().and_then(Aspect::from_key);
        let aspect = aspect.ok_or_else(|| value_error(GoldError::UnknownKey(key.to_string())))?;
        if ids.is_none() {
            continue;
        }
        let is_list = !(ids.is_instance_of::<PyString>()
            || ids.is_instance_of::<PyBytes>()
            || ids.is_instance_of::<PyDict>());
        let ids = ids.try_iter().ok().filter(|_| is_list);
        for id in ids.ok_or_else(|| value_error(GoldError::NotAList(aspect)))? {
            let id = id?;
            let term = id.extract().ok().and_then(Term::exact);
            lists[aspect as usize].push(
                term.ok_or_else(|| value_error(GoldError::MalformedId(aspect, format!("{id:?}"))))?,
            );
        }
    }
    Gold::new(lists).map_err(value_error)
}

pub fn ids(terms: &[Term]) -> Vec<String> {
    terms.iter().map(Term::to_string).collect()
}

/// Each aspect's candidates, sorted and without repeats.
#[derive(Clone, Default)]
pub struct Candidates(pub [Vec<Term>; 3]);

impl HeldGold for Candidates {
    type Gold = Self;

    /// The `info` of a saved rollout may hold anything: what is not a list of IDs is no candidate.
    fn new(shown: Bound<PyAny>) -> PyResult<Self> {
        let mut candidates = Self::default();
        for (key, ids) in shown.cast::<PyDict>().into_iter().flatten() {
            if let Some(aspect) = key.extract().ok().and_then(Aspect::from_key)
                && let Ok(ids) = ids.cast::<PyList>()
            {
                let list = &mut candidates.0[aspect as usize];
                list.reserve(ids.len());
                list.extend(ids.iter().filter_map(|id| id.extract().ok().and_then(Term::exact)));
                list.sort_unstable();
                list.dedup();
            }
        }
        Ok(candidates)
    }

    fn get(&self) -> PyResult<Cow<'_, Self>> {
        Ok(Cow::Borrowed(self))
    }
}
