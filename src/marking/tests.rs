use super::*;

fn give(marking: &mut Marking, marker: &str, given: bool) {
    let seen = marking.all_standing().map(|action| action.id.clone()).collect();
    let act = Act::Item { item: "names".into(), given, lines: Vec::new(), group: None };
    let draft = Draft {
        student: "ada".into(),
        name: String::new(),
        part: "style".into(),
        act,
        seen,
        code: BTreeMap::new(),
    };
    marking.append(marker, vec![draft]).unwrap();
}

/// Who last said what, as a new reader finds it.
fn standing(folder: &Path) -> String {
    let said =
        |action: &Action| format!("{}={}", action.by, matches!(action.act, Act::Item { given: true, .. }));
    Marking::read(folder, None).unwrap().all_standing().map(said).sorted().join(" ")
}

fn two_readers(folder: &Path) -> [Marking; 2] {
    [(); 2].map(|()| Marking::read(folder, None).unwrap())
}

#[test]
fn an_action_replaces_only_what_its_marker_had_seen() {
    let folder = tempfile::tempdir().unwrap();
    let [mut ann, mut bob] = two_readers(folder.path());
    give(&mut ann, "ann", true);
    give(&mut bob, "bob", false);
    give(&mut ann, "ann", true);
    assert_eq!(standing(folder.path()), "ann=true bob=false");
    assert_eq!(Vec::from_iter(bob.refresh().unwrap().students), ["ada"]);
    assert!(bob.refresh().unwrap().students.is_empty());
    give(&mut bob, "bob", true);
    assert_eq!(standing(folder.path()), "bob=true");
}

#[test]
fn a_marker_never_disagrees_with_their_own_other_tab() {
    let folder = tempfile::tempdir().unwrap();
    let [mut one, mut other] = two_readers(folder.path());
    give(&mut one, "Ann Lee", true);
    give(&mut other, "Ann Lee", false);
    assert_eq!(standing(folder.path()), "Ann Lee=false");
}

#[test]
fn a_file_that_is_cut_anywhere_loses_only_its_last_action() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ann.jsonl");
    let [mut first, _] = two_readers(folder.path());
    give(&mut first, "ann", true);
    let one = fs::read(&path).unwrap().len();
    give(&mut first, "ann", false);
    let whole = fs::read(&path).unwrap();
    for length in (one + 1..whole.len() - 1).step_by(23).chain([whole.len() - 1]) {
        fs::write(&path, &whole[..length]).unwrap();
        let is_torn = length < whole.len() - 1;
        let mut marking = Marking::read(folder.path(), None).unwrap();
        assert_eq!(marking.notices.len(), usize::from(is_torn));
        assert_eq!(standing(folder.path()), format!("ann={is_torn}"));
        give(&mut marking, "ann", true);
        marking.refresh().unwrap();
        assert!(marking.notices.is_empty());
        assert_eq!(standing(folder.path()), "ann=true");
    }
}

#[test]
fn a_file_that_a_merge_has_rewritten_is_read_again() {
    let folder = tempfile::tempdir().unwrap();
    let [mut ann, mut reader] = two_readers(folder.path());
    give(&mut ann, "ann", true);
    give(&mut ann, "ann", false);
    reader.refresh().unwrap();
    let path = folder.path().join("ann.jsonl");
    let first = fs::read_to_string(&path).unwrap().lines().next().unwrap().to_owned();
    fs::write(&path, format!("{first}\r\n\r\n{first}\r\n{first}\r\n")).unwrap();
    assert_eq!(reader.refresh().unwrap().students.len(), 1);
    assert!(matches!(
        reader.standing("ada", "style")[..],
        [Action { act: Act::Item { given: true, .. }, .. }]
    ));
}

#[test]
fn no_marker_name_leaves_the_folder_or_shares_a_file() {
    let names = ["ann", "Ann", "../ann", "a/nn", ".", "安"].map(journal::file_name);
    assert!(names.iter().all_unique());
    assert!(names.iter().all(|name| !name.contains('/') && journal::is_journal(Path::new(name))));
}

#[test]
fn an_edit_of_the_rubric_keeps_what_was_written_meanwhile() {
    let folder = tempfile::tempdir().unwrap();
    let [mut marking, _] = two_readers(folder.path());
    let by_hand = "# Agreed on Monday.\n[[item]]\nid = 'names'\npart = 'style'\ntext = 'Names'\npoints = -2 # Was -3.\n";
    fs::write(marking.rubric_path(), by_hand).unwrap();
    let added =
        Item { id: "why".into(), part: "style".into(), text: "Say \"why\"\n[[item]]".into(), points: -0.5 };
    marking.edit_rubric(RubricEdit::Put(added.clone())).unwrap();
    let names = Item { points: -1.0, ..marking.rubric.items[0].clone() };
    marking.edit_rubric(RubricEdit::Put(names.clone())).unwrap();
    marking.edit_rubric(RubricEdit::Start { part: "style".into(), start: Start::Zero }).unwrap();
    assert!(marking.edit_rubric(RubricEdit::Put(Item { points: f64::NAN, ..names.clone() })).is_err());

    let [read, _] = two_readers(folder.path());
    assert_eq!(read.rubric.items, [names, added.clone()]);
    assert_eq!(read.rubric.start_of("style"), Start::Zero);
    assert!(fs::read_to_string(marking.rubric_path()).unwrap().starts_with(
        &by_hand.replace("-2", "-1").replace("'style'", "\"style\"").replace("'Names'", "\"Names\"")
    ));
    for id in ["names", "why"] {
        marking.edit_rubric(RubricEdit::Remove { id: id.into() }).unwrap();
        assert!(marking.rubric.item(id).is_none());
        assert!(fs::read_to_string(marking.rubric_path()).unwrap().contains("# Agreed on Monday."));
    }
}
