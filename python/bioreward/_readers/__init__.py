"""Files, folders and Hub data sets, as records. Nothing here knows a task."""
