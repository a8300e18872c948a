//! Scores as Python sees them. Numbers become Python objects only when they are asked for.

use bioreward_core::status::Status;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyDict, PyList, PyString, PyTuple};

use crate::errors::value_error;

/// The names of a scorer's metrics, as interned strings.
pub fn metric_names(py: Python, names: &[&str]) -> PyResult<Py<PyTuple>> {
    Ok(PyTuple::new(py, names.iter().map(|name| PyString::intern(py, name)))?.unbind())
}

/// Rows laid end to end, as an `array.array` for each column. NumPy reads those without a copy.
pub fn arrays<'py>(py: Python<'py>, names: &[&str], rows: &[f64]) -> PyResult<Bound<'py, PyDict>> {
    let (array, columns) = (py.import("array")?.getattr("array")?, PyDict::new(py));
    for (index, name) in names.iter().enumerate() {
        let cells: Vec<_> =
            rows.chunks_exact(names.len()).map(|row| row[index].to_ne_bytes()).collect();
        columns.set_item(name, array.call1(("d", PyBytes::new(py, cells.as_flattened())))?)?;
    }
    Ok(columns)
}

fn status_name(py: Python<'_>, status: Status) -> &Bound<'_, PyString> {
    static NAMES: PyOnceLock<[Py<PyString>; Status::ALL.len()]> = PyOnceLock::new();
    NAMES.get_or_init(py, || Status::ALL.map(|status| PyString::intern(py, status.name()).unbind()))
        [status as usize]
        .bind(py)
}

fn status_from_name(name: &str) -> PyResult<Status> {
    Status::ALL
        .into_iter()
        .find(|status| status.name() == name)
        .ok_or_else(|| value_error(format!("unknown status {name:?}")))
}

/// The score of one reply.
#[pyclass(frozen, module = "bioreward")]
pub struct Score {
    pub names: Py<PyTuple>,
    /// The reward, then the metrics.
    pub row: Vec<f64>,
    pub status: Status,
}

#[pymethods]
impl Score {
    #[new]
    fn new(reward: f64, metrics: &Bound<PyDict>, status: &str) -> PyResult<Self> {
        let row = [vec![reward], metrics.values().extract()?].concat();
        Ok(Self {
            names: metrics.keys().to_tuple().unbind(),
            row,
            status: status_from_name(status)?,
        })
    }

    #[getter]
    fn reward(&self) -> f64 {
        self.row[0]
    }

    #[getter]
    fn metrics<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let metrics = PyDict::new(py);
        for (name, value) in self.names.bind(py).iter().zip(&self.row[1..]) {
            metrics.set_item(name, value)?;
        }
        Ok(metrics)
    }

    #[getter]
    fn status<'py>(&self, py: Python<'py>) -> Bound<'py, PyString> {
        status_name(py, self.status).clone()
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(f64, Bound<'py, PyDict>, &str)> {
        Ok((self.reward(), self.metrics(py)?, self.status.name()))
    }

    fn __eq__(&self, py: Python, other: &Self) -> PyResult<bool> {
        Ok(self.row == other.row
            && self.status == other.status
            && self.names.bind(py).eq(&other.names)?)
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!(
            "Score(reward={:?}, metrics={}, status='{}')",
            self.reward(),
            self.metrics(py)?,
            self.status.name()
        ))
    }
}

/// The scores of a batch, as columns in the order of its replies.
#[pyclass(frozen, module = "bioreward")]
pub struct BatchScore {
    names: Py<PyTuple>,
    /// Rows of the reward and then the metrics, end to end.
    values: Vec<f64>,
    statuses: Vec<Status>,
    // Kept, so that `batch.rewards[i]` in a loop is not quadratic.
    reward_list: PyOnceLock<Py<PyList>>,
    metric_lists: PyOnceLock<Py<PyDict>>,
    status_list: PyOnceLock<Py<PyList>>,
}

impl BatchScore {
    pub fn from_rows(names: Py<PyTuple>, values: Vec<f64>, statuses: Vec<Status>) -> Self {
        Self {
            names,
            values,
            statuses,
            reward_list: PyOnceLock::new(),
            metric_lists: PyOnceLock::new(),
            status_list: PyOnceLock::new(),
        }
    }

    fn column<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Bound<'py, PyList>> {
        PyList::new(
            py,
            self.values.chunks_exact(1 + self.names.bind(py).len()).map(|row| row[index]),
        )
    }
}

#[pymethods]
impl BatchScore {
    #[new]
    fn new(rewards: Vec<f64>, metrics: &Bound<PyDict>, statuses: Vec<String>) -> PyResult<Self> {
        let columns = [vec![rewards], metrics.values().extract()?].concat();
        if columns.iter().any(|column| column.len() != statuses.len()) {
            return Err(value_error("the columns differ in length"));
        }
        let values = (0..statuses.len())
            .flat_map(|row| columns.iter().map(move |column| column[row]))
            .collect();
        let statuses =
            statuses.iter().map(|name| status_from_name(name)).collect::<PyResult<_>>()?;
        Ok(Self::from_rows(metrics.keys().to_tuple().unbind(), values, statuses))
    }

    #[getter]
    fn rewards(&self, py: Python) -> PyResult<&Py<PyList>> {
        self.reward_list.get_or_try_init(py, || Ok(self.column(py, 0)?.unbind()))
    }

    #[getter]
    fn metrics(&self, py: Python) -> PyResult<&Py<PyDict>> {
        self.metric_lists.get_or_try_init(py, || {
            let metrics = PyDict::new(py);
            for (index, name) in (1..).zip(self.names.bind(py)) {
                metrics.set_item(name, self.column(py, index)?)?;
            }
            Ok(metrics.unbind())
        })
    }

    #[getter]
    fn statuses(&self, py: Python) -> PyResult<&Py<PyList>> {
        let names = self.statuses.iter().map(|&status| status_name(py, status));
        self.status_list.get_or_try_init(py, || Ok(PyList::new(py, names)?.unbind()))
    }

    /// `reward` and each metric, as arrays: no Python object is made for a number.
    fn _arrays<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let metrics: Vec<String> = self.names.extract(py)?;
        let names: Vec<_> =
            ["reward"].into_iter().chain(metrics.iter().map(String::as_str)).collect();
        arrays(py, &names, &self.values)
    }

    fn __len__(&self) -> usize {
        self.statuses.len()
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (self.rewards(py)?, self.metrics(py)?, self.statuses(py)?).into_pyobject(py)
    }

    fn __eq__(&self, py: Python, other: &Self) -> PyResult<bool> {
        Ok(self.values == other.values
            && self.statuses == other.statuses
            && self.names.bind(py).eq(&other.names)?)
    }

    fn __repr__(&self) -> String {
        format!("<BatchScore of {} replies>", self.statuses.len())
    }
}
