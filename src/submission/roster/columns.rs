//! [`Columns`]: which column of a class list holds what, by its heading or else by its contents.

use itertools::Itertools;

use crate::people::Site;
use crate::sheet::{Sheet, identifier, is_digits, key, number};
use crate::text::is_among;

// Headings as `sheet::key` leaves them, the most telling first.
const ID: &str = "studentid studentnumber studentno studentnr studentnum studentidnumber idnumber sisuserid \
    sid matrikelnummer matrikelnr matrnr idnummer matricula matricule numerodidentification numerodeid \
    numeroetudiant studentnummer rollno rollnumber 學號 学号 学籍番号 学生番号 idナンバー 학번 id \
    identifier userid uid";
const LOGIN: &str = "githubusername sisloginid username login loginid netid github user account anmeldename \
    benutzername 帳號 账号 用户名";
const EMAIL: &str = "email emailaddress mail studentemail emailadresse adressedecourriel courriel correo \
    direcciondecorreo 電子郵件 電子郵件信箱 电子邮件 邮箱 メールアドレス";
const NAME: &str = "fullname studentname name vollstandigername nomcomplet nombrecompleto nomecompleto 姓名 \
    全名 氏名 이름 nom nombre nome naam";
const FIRST: &str = "firstname first givenname givennames forename vorname prenom 名字 名";
const LAST: &str = "lastname last surname familyname nachname nomdefamille apellido apellidos 姓氏 姓";
const GROUP: &str = "group groups groupname team teamname gruppe groupe grupo";
const GRADE: &str = "grade bewertung note calificacion nota valutazione cijfer 成績 成绩 評点";
const MAXIMUM: &str = "maximumgrade bestwertung notemaximale calificacionmaxima notamaxima";
const OTHER: &str = "student section status statut estado stato tila githubid";

#[derive(Default)]
pub struct Columns {
    pub id: Option<usize>,
    /// The site whose export this is, and the column of its own numbers.
    pub site: Option<(Site, usize)>,
    pub logins: Vec<usize>,
    pub email: Option<usize>,
    /// The parts of the name, in the order in which they are joined.
    pub name: Vec<usize>,
    pub groups: Vec<usize>,
    pub status: Option<usize>,
    /// When Moodle received the work.
    pub time: Option<usize>,
    /// Each student's deadline, which Moodle lists if any of them has an override.
    pub due: Option<usize>,
}

pub fn is_heading(heading: &str) -> bool {
    let all = [ID, LOGIN, EMAIL, NAME, FIRST, LAST, GROUP, GRADE, MAXIMUM, OTHER];
    all.iter().any(|known| is_among(heading, known))
}

/// The columns of the grade and of its maximum in a Moodle worksheet.
pub fn moodle_grade_columns(sheet: &Sheet) -> Option<(usize, usize)> {
    // In any language the maximum is one figure in every row, between the grades and a column of words.
    let first = |column| sheet.rows.first().map_or("", |row| row.cell(column));
    let is_constant = |&column: &usize| {
        number(first(column)).is_some() && sheet.rows.iter().all(|row| row.cell(column) == first(column))
    };
    let has_decimals = |&column: &usize| !is_digits(first(column));
    let is_in_place = |&column: &usize| {
        let has_words = sheet.values(column + 1).any(|cell| cell.contains(char::is_alphabetic));
        has_words && sheet.values(column - 1).all(|cell| number(cell).is_some())
    };
    let constants = || (2..sheet.width()).rev().filter(is_constant);
    let maximum = sheet
        .column(MAXIMUM)
        .or_else(|| constants().find(has_decimals))
        .or_else(|| constants().find(is_in_place))?;
    Some((sheet.column(GRADE).or(maximum.checked_sub(1))?, maximum))
}

/// The number in `Participant 123` or `Teilnehmer/in123`.
pub fn trailing_number(cell: &str) -> Option<&str> {
    Some(&cell[cell.trim_end_matches(|c: char| c.is_ascii_digit()).len()..])
        .filter(|digits| !digits.is_empty())
}

impl Columns {
    /// May move the first row of `sheet` to its header, if it proves to be one in an unknown language.
    pub fn find(sheet: &mut Sheet) -> Self {
        adopt_unknown_header(sheet);
        let site = site_column(sheet);
        let is_moodles = matches!(site, Some((Site::Moodle, _)));
        let is_free = |&column: &usize| site.is_none_or(|(_, taken)| taken != column);
        let filled = |keys: &str| -> Vec<_> {
            let columns = keys.split(' ').filter_map(|key| sheet.column(key));
            columns.filter(|&column| is_free(&column) && sheet.values(column).next().is_some()).collect()
        };
        let first_of = |keys| filled(keys).first().copied();
        let name = match (first_of(FIRST), first_of(LAST), first_of(NAME)) {
            (Some(first), Some(last), _) => vec![first, last],
            // Beside `Vorname`, `Name` is the surname; beside `Apellidos`, `Nombre` is the given name.
            (Some(first), None, Some(last)) if !contains(sheet, last, first) => vec![first, last],
            (None, Some(last), Some(first)) if !contains(sheet, first, last) => vec![first, last],
            (first, last, whole) => Vec::from_iter(whole.or(first).or(last)),
        };
        let [id, email, group, status] = [ID, EMAIL, GROUP, "status"].map(first_of);
        let mut groups = Vec::from_iter(group);
        // Moodle puts the group before the grade, with at most the marker between them. Only a hand-in under
        // the same name is ever matched to such a cell, so a wrong column here does no harm.
        if group.is_none()
            && is_moodles
            && let Some((grade, _)) = moodle_grade_columns(sheet)
        {
            groups.extend(grade.saturating_sub(2).max(2)..grade);
        }
        let time = sheet.column("lastmodifiedsubmission");
        let due = sheet.column("duedate").filter(|_| is_moodles);
        let mut columns = Self { id, site, logins: filled(LOGIN), email, name, groups, status, time, due };
        if let Some(student) = first_of("student") {
            let has_id = columns.id.is_some() || site.is_some();
            if columns.name.is_empty() && (has_id || mostly(sheet, student, |cell| cell.contains(' '))) {
                columns.name.push(student);
            } else {
                columns.id = columns.id.or(Some(student));
            }
        }
        columns.infer_the_rest(sheet);
        columns
    }

    fn infer_the_rest(&mut self, sheet: &Sheet) {
        let named =
            |column: usize| sheet.header.as_ref().is_some_and(|header| is_heading(&key(header.cell(column))));
        let is_free = |&column: &usize| !named(column) && sheet.values(column).next().is_some();
        let mut free: Vec<_> = (0..sheet.width().min(16)).filter(is_free).collect();
        free.retain(|&column| self.site.is_none_or(|(_, taken)| taken != column));
        let mut take = |fits: &dyn Fn(usize) -> bool| {
            free.iter().position(|&column| fits(column)).map(|at| free.remove(at))
        };
        self.email = self.email.or_else(|| take(&|column| mostly(sheet, column, |cell| cell.contains('@'))));
        if self.id.is_none() && self.site.is_none() && self.logins.is_empty() {
            let is_numbered = |column| column < 3 && mostly(sheet, column, looks_like_id);
            let numbers = |column| sheet.values(column).filter(|cell| is_digits(cell));
            let counts_rows = |column| numbers(column).zip(1..).all(|(cell, row)| cell.parse() == Ok(row));
            let is_plain = |cell: &str| cell.chars().all(|c| c.is_ascii_lowercase() || "._-".contains(c));
            let is_login = |column| column < 3 && mostly(sheet, column, is_plain);
            self.id = take(&|column| is_numbered(column) && !counts_rows(column))
                .or_else(|| take(&is_login))
                .or_else(|| take(&|column| is_numbered(column) && sheet.header.is_none()));
        }
        let is_words =
            |column| column < 4 && mostly(sheet, column, |cell| !cell.contains(|c: char| c.is_ascii_digit()));
        if self.name.is_empty() && matches!(self.site, Some((Site::Moodle, _))) {
            // The name follows the identifier, but under blind marking the status does, which many students share.
            let has_room = moodle_grade_columns(sheet).is_some_and(|(grade, _)| grade >= 3);
            let varies = sheet.values(1).unique().count() * 2 > sheet.values(1).count();
            self.name.extend(take(&|column| column == 1 && has_room && varies && is_words(column)));
        } else if self.name.is_empty()
            && let Some(first) = take(&is_words)
        {
            let is_whole =
                mostly(sheet, first, |cell| cell.contains(' ') || cell.chars().all(|c| c >= '\u{2E80}'));
            let varies = |column| sheet.rows.len() < 2 || !sheet.values(column).all_equal();
            let last = take(&|column| column == first + 1 && !is_whole && is_words(column) && varies(column));
            self.name.extend([first].into_iter().chain(last));
        }
    }
}

fn looks_like_id(cell: &str) -> bool {
    let id = identifier(cell);
    id.contains(|c: char| c.is_ascii_digit()) && !id.contains([' ', '@'])
}

fn mostly(sheet: &Sheet, column: usize, holds: impl Fn(&str) -> bool) -> bool {
    sheet.values(column).filter(|cell| holds(cell)).count() * 2 > sheet.values(column).count()
}

fn contains(sheet: &Sheet, whole: usize, part: usize) -> bool {
    sheet.rows.iter().all(|row| row.cell(whole).contains(row.cell(part)))
}

/// A first row is a header if it alone lacks the digits or the `@` that all others have in a column.
fn adopt_unknown_header(sheet: &mut Sheet) {
    if sheet.header.is_some() {
        return;
    }
    let Some((first, rest)) = sheet.rows.split_first() else { return };
    let is_data = |cell: &str| cell.contains(|c: char| c.is_ascii_digit() || c == '@');
    let differs = |column| !first.cell(column).is_empty() && rest.iter().all(|row| is_data(row.cell(column)));
    let is_capitalised =
        first.filled().all(|cell| !cell.starts_with(char::is_lowercase)) || first.filled().count() > 1;
    if !rest.is_empty() && !first.filled().any(is_data) && is_capitalised && differs(0) {
        sheet.header = Some(sheet.rows.remove(0));
    }
}

fn site_column(sheet: &Sheet) -> Option<(Site, usize)> {
    let has = |keys: &str| sheet.column(keys).is_some();
    let starts_as_canvas = has("student lastname") && has("sisuserid sisloginid")
        || sheet.column("student") == Some(0) && sheet.column("id") == Some(1) && has("section");
    if starts_as_canvas && let Some(column) = sheet.column("id") {
        return Some((Site::Canvas, column));
    }
    let column = sheet.column("identifier").unwrap_or(0);
    let prefix = |cell: &str| {
        Some(key(cell.strip_suffix(trailing_number(cell)?)?)).filter(|prefix| !prefix.is_empty())
    };
    let first = prefix(sheet.values(column).next()?)?;
    let is_worksheet = ["participant", "teilnehmer"].iter().any(|word| first.starts_with(word))
        || ((first.len() > 4 && sheet.width() > 6 || has(MAXIMUM)) && moodle_grade_columns(sheet).is_some());
    (is_worksheet && mostly(sheet, column, |cell| prefix(cell).as_ref() == Some(&first)))
        .then_some((Site::Moodle, column))
}
