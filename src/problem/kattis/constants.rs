//! [`Constants`]: the values that replace `{{name}}` in a package's programs and settings.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;

use super::yaml::Node;
use crate::language::sources::SourceFile;
use crate::scratch::Scratch;
use crate::units::Size;

/// A larger file is data rather than source.
const LARGEST_SOURCE: Size = Size::mib(4);
const LONGEST_VALUE: usize = 1000;

pub struct Constants<'a> {
    /// By what stands between the braces.
    values: BTreeMap<String, String>,
    scratch: &'a Scratch,
}

impl<'a> Constants<'a> {
    pub fn new(constants: Option<&Node>, scratch: &'a Scratch) -> Result<Self> {
        let text = |node: &Node| match node.text()? {
            text if text.len() <= LONGEST_VALUE => Ok(text.to_owned()),
            _ => Err(node.must_be(&format!("at most {LONGEST_VALUE} bytes long"))),
        };
        let mut values = BTreeMap::new();
        for constant in constants.map(Node::entries).transpose()?.unwrap_or_default() {
            let name = constant.key();
            let value = text(constant.get("value").unwrap_or(constant))?;
            values.extend([(name.to_owned(), value.clone()), (format!("{name}.value"), value)]);
            for variant in constant.entries().unwrap_or_default() {
                values.insert(format!("{name}.{}", variant.key()), text(variant)?);
            }
        }
        Ok(Self { values, scratch })
    }

    pub fn in_text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.in_bytes(text.as_bytes())).into_owned()
    }

    /// Sources need not be UTF-8.
    fn in_bytes(&self, mut rest: &[u8]) -> Vec<u8> {
        let mut done = Vec::new();
        while let Some(start) = memchr::memmem::find(rest, b"{{") {
            let inside = &rest[start + 2..];
            let length =
                inside.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(byte)).count();
            let value = str::from_utf8(&inside[..length]).ok().and_then(|name| self.values.get(name));
            match value.zip(inside[length..].strip_prefix(b"}}")) {
                Some((value, after)) => {
                    done.extend([&rest[..start], value.as_bytes()].concat());
                    rest = after;
                }
                // Only one brace is passed over, for the sake of `{{{name}}, 2}`.
                None => {
                    done.extend(&rest[..=start]);
                    rest = &rest[start + 1..];
                }
            }
        }
        [&done, rest].concat()
    }

    /// Points each file that names a constant at a copy that has its value.
    pub fn in_files(&self, files: &mut [SourceFile]) -> Result<()> {
        for file in files {
            if !self.values.is_empty() && file.path.metadata()?.len() <= LARGEST_SOURCE.as_bytes() {
                let before = fs::read(&file.path)?;
                let after = self.in_bytes(&before);
                if after != before && !before.contains(&0) {
                    file.path = self.scratch.fresh_path();
                    fs::write(&file.path, after)?;
                }
            }
        }
        Ok(())
    }
}
