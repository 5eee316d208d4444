//! Notebooks for the tests and the benchmark.

use serde_json::{Value, json};

use crate::support::{Course, course_venv};

pub fn code(text: &str) -> Value {
    json!({ "cell_type": "code", "metadata": {}, "source": text, "outputs": [], "execution_count": null })
}

fn marked(mut cell: Value, id: &str, points: Option<f64>) -> Value {
    let is_test = points.is_some();
    let marks = json!({ "grade_id": id, "grade": is_test, "locked": is_test, "solution": !is_test, "schema_version": 3 });
    cell["metadata"]["nbgrader"] = marks;
    if let Some(points) = points {
        cell["metadata"]["nbgrader"]["points"] = points.into();
    }
    cell
}

pub fn answer(id: &str, text: &str) -> Value {
    marked(code(text), id, None)
}

pub fn test(id: &str, points: f64, text: &str) -> Value {
    marked(code(text), id, Some(points))
}

pub fn notebook_with(cells: &[Value], mut metadata: Value) -> String {
    metadata["kernelspec"] = json!({ "name": "python3", "language": "python", "display_name": "Python 3" });
    json!({ "cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4 }).to_string()
}

pub fn notebook(cells: &[Value]) -> String {
    notebook_with(cells, json!({}))
}

/// With the problem `sum`, and a Python that has IPython.
pub fn course(manifest: &str) -> Course {
    let course = Course::new();
    course.write("problems/sum/problem.toml", format!("time_limit = '1s'\n{manifest}"));
    course
        .write("grader.toml", format!("[language.python]\ntool = {:?}\n", course_venv().join("bin/python")));
    course
}
