use super::*;

fn with_roster(roster: impl AsRef<[u8]>, specs: &[&str]) -> Result<Found> {
    Course::new(ONE, specs).write("roster.csv", roster).discover("in")
}

#[test]
fn class_lists_as_they_are_saved() {
    for roster in [
        &b"id,name\n00123,Ada L\xC3\xA9e\n1001,Bo Wu\n"[..],
        b"sep=;\r\nSpring class\r\n\r\nLAST NAME;First Name;Student ID\r\nL\xE9e;Ada;00123\r\n;;\r\nWu;Bo;1001.0\r\n",
        b"Students\n00123\tAda\tL\xE9e\tada@example.edu\n1001\tBo\tWu\tbo@example.edu\n",
        b"No.,Kennziffer,Name\n1,00123,Ada L\xE9e\n2,1001,Bo Wu\nTotal,2,\n",
        b"Tunnus,Nimi\n00123,Ada L\xE9e\n1001,Bo Wu\n1001,Bo Wu\n",
    ] {
        let class = with_roster(roster, &["123/fire.c", "zed/fire.c"]).unwrap();
        assert_eq!(table(&class), "00123: fire.c | 1001: - | zed*: fire.c", "{}", roster.escape_ascii());
        assert_eq!(class.students[0].name, "Ada Lée");
        assert!(class.notices.sentences()[0].ends_with("zed"));
    }
}

#[test]
fn people_are_found_by_the_surest_clue() {
    let worksheet = "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung\nTeilnehmer/in1,Ada Lee,2 hours late,Owls,,\"9,00\"\n\
        Teilnehmer/in2,Ada Lee,,Bats,,\"9,00\"\nTeilnehmer/in3,Bo Wu,,Bats,,\"9,00\"\n";
    let gradebook = "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n\"Lee, Ada\",41,s1,al,A\n\"Lee, Ada\",42,s2,al2,A\n";
    let classroom = "\"identifier\",\"github_username\",\"github_id\",\"name\"\n\"s1\",\"Ada-L\",\"5\",\"\"\n\"s2\",\"\",\"\",\"\"\n";
    let plain = "id,name,email\n1,Ada Lee,al@example.edu\n2,Bo Müller,bm@example.edu\n3,Cy Doe,\n4,Cy Doe,\n";
    for (roster, specs, expected) in [
        (
            worksheet,
            &["Ada Lee_1_assignsubmission_file/a.c", "Bo Wu_9_assignsubmission_file/b.c"][..],
            "1: a.c! | 2: - | 3: ? | 9*: b.c",
        ),
        (worksheet, &["Bats_1_assignsubmission_file/a.c"], "1: - | 2: a.c | 3: a.c"),
        (gradebook, &["leeada_42_901_a.c"], "s1: - | s2: a.c"),
        (gradebook, &["al/a.c", "42/b.c"], "s1: a.c | s2: b.c"),
        (classroom, &["hw-ada-l/a.c"], "s1: a.c | s2: -"),
        (plain, &["Bo Muller_1_assignsubmission_file/a.c"], "1: - | 2: a.c | 3: - | 4: -"),
        (plain, &["leeada_77_901_a.c", "doecy_78_902_b.c"], "1: a.c | 2: - | 3: ? | 4: ? | 78*: b.c"),
        (plain, &["AL@example.edu/a.c", "bm.c", "4_Cy Doe/c.c"], "1: a.c | 2: bm.c | 3: - | 4: c.c"),
        (
            "id,name\n1,Ada Lee\n",
            &["Ada Lee_1_assignsubmission_file/a.c", "Ada Lee_8_assignsubmission_file/b.c"],
            "1: a.c | 8*: b.c",
        ),
        (
            "id,name\n1,Ada Lee\n",
            &["Ada Lee_7_assignsubmission_file/a.c", "Ada Lee_8_assignsubmission_file/b.c"],
            "1: ? | 7*: a.c | 8*: b.c",
        ),
        ("id,name\n1,Ada Lee\n", &["Zed Ray_1_assignsubmission_file/a.c"], "1: - | 1 (2)*: a.c"),
        ("ada\nbo\n", &["ada.c"], "ada: ada.c | bo: -"),
    ] {
        let class = with_roster(roster, specs).unwrap();
        assert_eq!(table(&class), expected, "{specs:?}");
        assert_eq!(class.notices.is_empty(), !expected.contains('*'), "{:?}", class.notices);
    }
}

#[test]
fn a_roster_joins_one_persons_downloads() {
    let course = Course::new(
        TWO,
        &["fire/Ada Lee_7_assignsubmission_file/a.c", "knights/Ada Lee_8_assignsubmission_file/b.c"],
    );
    assert_eq!(table(&course.write("roster.csv", "id,name\ns1,\"Lee, Ada\"").class()), "s1: a.c, b.c");
}

#[test]
fn an_unusable_roster_is_refused_with_its_cause() {
    for (roster, cause) in [
        (&zip(&["xl/workbook.xml"])[..], "not a workbook"),
        (b"id,name\n", "lists nobody"),
        (b"id,name\n1,Ada Lee\n1,Bo Wu\n", "lines 2 and 3"),
        (b"id,name\n1.23457E+11,Ada Lee\n", "line 2: a spreadsheet has rounded"),
    ] {
        let message = format!("{:#}", with_roster(roster, &["ada.c"]).unwrap_err());
        assert!(message.contains("roster.csv") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_number_counts_only_if_the_name_agrees_and_a_group_is_found_in_any_language() {
    let worksheet = |[first, second]: [&str; 2]| {
        let row = |number, name, group| format!("Partecipante{number},{name},-,\"{group}\",,100,Sì,-,-\n");
        let header =
            "Identificativo,Nome completo,Stato,Gruppo,Valutazione,Voto massimo,Modificabile,Consegna,Voto\n";
        [header.into(), row(11, "Ada Lee", first), row(12, "Bo Wu", first), row(13, "Cy Doe", second)]
            .concat()
    };
    for (groups, folders, expected) in [
        (["Gruppo A", "Gruppo B"], ["Gruppo A_13", "Gruppo B_11"], "11: a.c | 12: a.c | 13: b.c"),
        (["Red, Blue", "Red"], ["Red, Blue_13", "Red_11"], "11: a.c | 12: a.c | 13: b.c"),
        (["Team 1.1", "Team 11"], ["Team 1.1_13", "Team 11_11"], "11: a.c | 12: a.c | 13: b.c"),
        (["", ""], ["Gruppo A_13", "Bo Xu Wu_12"], "11: - | 12: b.c | 13: ? | 13 (2)*: a.c"),
        (["Owls", "Owls"], ["Owls_1", "Owls_2"], "1*: a.c | 2*: b.c | 11: ? | 12: ? | 13: ?"),
        (["", ""], ["Partecipante_13", "Partecipante_11"], "11: b.c | 12: - | 13: a.c"),
    ] {
        let specs = [(folders[0], "a.c"), (folders[1], "b.c")]
            .map(|(start, file)| format!("{start}_assignsubmission_file/{file}"));
        let class = with_roster(worksheet(groups), &[&specs[0], &specs[1]]).unwrap();
        assert_eq!(table(&class), expected, "{groups:?}");
        assert_eq!(class.notices.is_empty(), !expected.contains('*'), "{:?}", class.notices);
    }
}

#[test]
fn a_worksheet_gives_numbers_and_lateness_only_to_its_own_download() {
    let worksheet = "Identifier,Full name,ID number,Status,Grade,Maximum Grade\n\
                     Participant 1,Ada Lee,s1,Submitted - 2 days late,,100.00\nParticipant 2,Bo Wu,s2,Submitted,,100.00\n";
    let course = Course::new(
        TWO,
        &[
            "fire/Ada Lee_1_assignsubmission_file/a.c",
            "fire/Bo Wu_2_assignsubmission_file/b.c",
            "knights/Ada Lee_2_assignsubmission_file/c.c",
            "knights/Bo Wu_1_assignsubmission_file/d.c",
        ],
    );
    assert_eq!(table(&course.write("roster.csv", worksheet).class()), "s1: a.c!, c.c | s2: b.c, d.c");
}

#[test]
fn a_student_called_total_is_no_total() {
    for (roster, expected) in [
        ("name,id\nSumme Ada,1\nBo Wu,bo\nTotal,2\n", "1: - | bo: bo.c"),
        ("last name,first name,id\nTotal,Cy,7\nWu,Bo,bo\nTotal students: 2,,\n", "7: - | bo: bo.c"),
        ("name,id\nSumme,1003\nBo Wu,bo\n", "1003: - | bo: bo.c"),
    ] {
        assert_eq!(table(&with_roster(roster, &["bo.c"]).unwrap()), expected);
    }
}

#[test]
fn a_numbered_repository_is_its_students_unless_they_have_another() {
    let roster = "identifier,github_username\ns1,ada\ns2,bob\n";
    let specs = ["hw-submissions/hw-ada/a.c", "hw-submissions/hw-ada-1/b.c", "hw-submissions/hw-bob-1/c.c"];
    let class = with_roster(roster, &specs).unwrap();
    assert_eq!(table(&class), "ada-1*: b.c | s1: a.c | s2: c.c");
    assert!(class.notices.sentences()[0].contains("1 student: bob: hw-bob-1"));
}
