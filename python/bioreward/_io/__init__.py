"""Files and Hub data sets in, as records; output files; the log. It knows no task."""
