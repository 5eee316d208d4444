//! [`decode`]: a text file's bytes as text, in the [`Encoding`] that the teacher states or else a guessed one.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use derive_more::Display;
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use oem_cp::code_table::DECODING_TABLE_CP_MAP as DOS_TABLES;
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::notice::{Name, Notice};

pub const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, SerializeDisplay, DeserializeFromStr)]
pub enum Encoding {
    #[display("{}", _0.name())]
    Web(&'static encoding_rs::Encoding),
    /// Windows still writes the names in a zip in a DOS code page, which encoding_rs lacks.
    #[display("cp{_0}")]
    Dos(u16),
}

pub struct Decoded<'a> {
    /// Without a byte-order mark.
    pub text: Cow<'a, str>,
    /// The encoding that was used, if neither the file nor the teacher said which.
    pub guess: Option<Encoding>,
}

/// `stated` is for files that are not Unicode, so UTF-8 and a byte-order mark both outrank it.
pub fn decode(bytes: &[u8], stated: Option<Encoding>) -> Decoded<'_> {
    // The detector does not know UTF-16, which can be valid UTF-8 too. Its first letter shows it by a NUL.
    let wide = match bytes {
        [1..=255, 0, ..] => Some(Encoding::Web(UTF_16LE)),
        [0, 1..=255, ..] => Some(Encoding::Web(UTF_16BE)),
        _ => None,
    };
    let (encoding, is_guess) = match (encoding_rs::Encoding::for_bom(bytes), stated) {
        (Some((marked, _)), _) => (Encoding::Web(marked), false),
        _ if let Some(wide) = wide => (wide, stated != Some(wide)),
        _ if str::from_utf8(bytes).is_ok() => (Encoding::Web(UTF_8), false),
        (None, Some(stated)) => (stated, false),
        (None, None) => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            (Encoding::Web(detector.guess(None, Utf8Detection::Deny)), true)
        }
    };
    let text = match encoding {
        Encoding::Web(encoding) => encoding.decode(bytes).0,
        Encoding::Dos(number) => DOS_TABLES[&number].decode_string_lossy(bytes).into(),
    };
    Decoded { text, guess: is_guess.then_some(encoding) }
}

/// Decodes the names in one folder or zip. Each is too short to guess from, so they are guessed together.
pub fn decode_names(names: &[&[u8]], stated: Option<Encoding>) -> (Vec<String>, Option<Encoding>) {
    // A folder's name counts once, however many files lie in it.
    let legacy = names.iter().filter(|name| str::from_utf8(name).is_err());
    let parts: BTreeSet<_> = legacy.flat_map(|name| name.split(|&byte| byte == b'/')).collect();
    let guess = decode(&Vec::from_iter(parts).join(&b'\n'), stated).guess;
    (names.iter().map(|name| decode(name, stated.or(guess)).text.into_owned()).collect(), guess)
}

impl Encoding {
    /// What to say when `what` was read in this encoding by a guess.
    pub fn notice_about(self, what: impl fmt::Display) -> Notice {
        Notice::new(Name::GuessedEncoding, self.guess_about(what))
    }

    pub fn guess_about(self, what: impl fmt::Display) -> String {
        format!(
            "{what} was read as {self}, which is a guess; if that is wrong, set `encoding` in grader.toml or pass --encoding"
        )
    }
}

impl FromStr for Encoding {
    type Err = String;

    fn from_str(label: &str) -> Result<Self, String> {
        let number = label.to_ascii_lowercase().strip_prefix("cp").and_then(|number| number.parse().ok());
        let dos = number.filter(|number| DOS_TABLES.contains_key(number)).map(Self::Dos);
        let web = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Self::Web);
        web.or(dos).ok_or(format!(
            "`{label}` is not a known encoding; write one such as big5, gbk, shift_jis, windows-1252 or cp850"
        ))
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn decodes_what_editors_save() {
        let utf16: Vec<u8> = "id,名\r\n1,a\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(decode(&utf16, None).text, "id,名\r\n1,a\r\n");
        assert!(
            decode(&utf16, None).guess.is_some() && decode(&utf16, "utf-16le".parse().ok()).guess.is_none()
        );
        assert_eq!(decode(&[b"\xFF\xFE", &utf16[..]].concat(), None).text, "id,名\r\n1,a\r\n");
        assert_eq!(decode(b"\xEF\xBB\xBFid", None).text, "id");
        assert_eq!(decode(b"// J\xFCrgen M\xFCller", None).text, "// Jürgen Müller");
    }

    #[test]
    fn unicode_outranks_a_stated_encoding() {
        for bytes in ["名".as_bytes(), b"\xFF\xFE\x0D\x54"] {
            let decoded = decode(bytes, "cp850".parse().ok());
            assert_eq!((&*decoded.text, decoded.guess), ("名", None));
        }
    }

    #[test]
    fn a_few_words_are_mostly_enough_to_tell_the_code_page() {
        let western = "Müller|José|Ärger|Größe|don’t|François|Søren Åsa|// de 1 à 9|puts(\"é\")|5 °|printf(\"%d ½\\n\")";
        for (encoding, texts) in [
            (BIG5, "作業1.cpp|王小明|學號,姓名|1,陳大文|puts(\"是\")"),
            (GBK, "作业1.cpp|张三|// 测试|学号,姓名|1,王小明"),
            (SHIFT_JIS, "山田太郎|// テスト|学籍番号,氏名"),
            (WINDOWS_1252, western),
            (EUC_KR, "학번,이름"),
            (WINDOWS_1251, "Иван Петров|ok ? \"Да\" : \"Нет\""),
        ] {
            for text in texts.split('|') {
                assert_eq!(decode(&encoding.encode(text).0, None).text, text, "{}", encoding.name());
            }
        }
    }

    #[test]
    fn text_that_is_too_short_to_tell_needs_its_encoding_stated() {
        for (encoding, text) in [
            (BIG5, "// 測試"),
            (BIG5, "// 許功蓋"),
            (GBK, "puts(\"是\")"),
            (GBK, "ok ? \"是\" : \"否\""),
            (SHIFT_JIS, "課題1.cpp"),
        ] {
            let bytes = encoding.encode(text).0;
            let stated = decode(&bytes, Some(Encoding::Web(encoding)));
            assert_eq!((&*stated.text, stated.guess), (text, None));
            assert!(decode(&bytes, None).guess.is_some());
        }
    }
}
