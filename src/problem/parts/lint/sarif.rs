//! The findings in a SARIF 2.1 log.

use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::hint::LintFinding;

/// Files are named as the log names them. The error says what is wrong with it.
pub fn read(text: &str) -> Result<Vec<LintFinding>, String> {
    let mut findings = Vec::new();
    // A command that calls two linters prints two logs.
    for log in serde_json::Deserializer::from_str(text).into_iter::<Value>() {
        let log = log.map_err(|error| format!("printed JSON that cannot be read: {error}"))?;
        let runs = log["runs"].as_array().filter(|runs| !runs.is_empty());
        for run in runs.ok_or("printed JSON that is not SARIF")? {
            let mut invocations = run["invocations"].as_array().into_iter().flatten();
            if invocations.any(|invocation| invocation["executionSuccessful"] == false) {
                return Err("says in its SARIF that it failed".into());
            }
            let results = run["results"].as_array().ok_or("printed SARIF without a list of results")?;
            for result in results.iter().filter(|own| own["kind"].is_null() || own["kind"] == "fail") {
                findings.push(finding(result)?);
            }
        }
    }
    Ok(findings)
}

fn finding(result: &Value) -> Result<LintFinding, String> {
    let message = result["message"]["text"].as_str().unwrap_or_default();
    let place = &result["locations"][0]["physicalLocation"];
    let uri = place["artifactLocation"]["uri"].as_str();
    Ok(LintFinding {
        file: path_of(uri.ok_or_else(|| format!("reported something in no file: {message}"))?),
        line: place["region"]["startLine"].as_u64().unwrap_or(1) as usize,
        rule: result["ruleId"].as_str().or(result["rule"]["id"].as_str()).unwrap_or_default().into(),
        message: message.into(),
    })
}

fn path_of(uri: &str) -> String {
    let path = uri.strip_prefix("file://").or(uri.strip_prefix("file:")).unwrap_or(uri);
    percent_decode_str(path).decode_utf8_lossy().into()
}
