//! [`Name`]: the kinds of notice. `docs/notices.md` explains each, and a test keeps the two in step.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Reports store these and scripts look for them, so none is ever renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Name {
    // Marks and deadlines
    ScoreAboveMaximum,
    AdjustedAboveMaximum,
    AdjustedTwice,
    ChangeUnderOverride,
    EntryForOtherCode,
    ManualMarkMissing,
    SharedMarksSheet,
    MarksSheetNotWritten,
    PenaltyWaived,
    ScoreOverMarking,
    MarkersDisagree,
    ItemGone,
    MarkingWithoutRow,
    HalfWrittenAction,
    LatenessUnknown,
    NoTime,
    LatePolicyUnused,
    TimesDiffer,
    EarlyDeadline,
    DateWithoutTime,
    PastCutoff,
    SheetPartUnread,

    // Grading again, and shards
    EntryWithdrawn,
    EntryConfirmed,
    EntryWaiting,
    EntryRespelled,
    RowsGone,
    RowsNotGraded,
    StaleRows,
    RowsUnchecked,
    GradedOtherwise,
    StandsAsStored,
    TestsNowShown,
    ReportSetAside,
    ReportOutdated,
    ReportNotWritten,
    ShardsDiffer,

    // Uploads and the term's gradebook
    NotUploaded,
    NotGraded,
    MarkLeftAlone,
    MarkOverwritten,
    MarksScaled,
    ScaleUnknown,
    LatePenaltyTwice,
    SheetOutdated,
    UploadSkipsRows,
    MarkLocked,
    CommentMadePlain,
    NoCommentsColumn,
    OtherAssignment,
    GroupUpload,
    JoinedWithoutId,
    TotalUnknown,
    WorkWithoutOwner,
    NoPoints,

    // Similar code
    NotCompared,
    NothingToCompare,

    // Handouts
    LeftOutOfHandout,
    HandoutFolder,
    BinaryNotStatic,
    ContainerTooSmall,

    // Hand-ins
    UngradedFiles,
    DownloadUnreadable,
    LayoutMisfit,
    NotDownloaded,
    NeverSubmitted,
    UnknownAttempt,
    AttemptInDoubt,
    OnlyEarlierAttempt,
    HandedInTwice,
    ManyPrograms,
    NotOnRoster,
    OwnerUnclear,
    UnlistedGroup,
    Namesakes,
    SameId,
    NumberedRepository,
    GuessedEncoding,

    // Programs
    ClassFailsAlike,
    ReadTheCode,
    MissingModule,
    ExtraOutput,
    SandboxRefused,
    NoCounterexamples,
    ErrorInSuppliedFile,
    NoSuppliedCode,
    NoDiagnosis,

    // The machine
    NoSandbox,
    CacheDamaged,
    CacheUnusable,
    ToolchainUnusable,
    SandboxLimited,
    PathsClosed,
    NoisyClock,
    SanitizersUnusable,

    // Problems
    NotAProblem,
    UnusedFiles,
    NotRun,
    SettingIgnored,
    AssumedDefault,
    PointsInDoubt,
    EmptyInputs,
    FileNotGiven,
    OutsidePackage,
    OutputNotJudged,
    OperatorInArgs,
    PromptsRedirected,
    InputsCleaned,
    AnswerNotUtf8,
    CasesLeftOut,
    CasesUnweighted,
    ProblemChanged,
    MoreThanShown,
    UncheckedTests,
    DuplicateTests,
    OneTestCatches,
    StarterEarns,
    LabelBarelyHolds,
    TestUnusable,
    WeakTests,
    NoFinalNewline,
    AnswerOverLimit,
    DerivedTimeLimit,
    ReferenceFallsShort,
    ReferenceUnchecked,

    // Other
    /// From a report that has only sentences, or that a later release wrote.
    #[serde(other)]
    Unnamed,
}

impl Name {
    /// Whether the text has the problem's id in its middle, so that the warning need not start with it.
    pub(super) fn mentions_problem(self) -> bool {
        matches!(self, Self::ScoreAboveMaximum | Self::ChangeUnderOverride | Self::ManualMarkMissing)
    }

    /// Whether the cause is the course's and not the students', so that the warning does not list them.
    pub(super) fn speaks_of_some_programs(self) -> bool {
        matches!(
            self,
            Self::MissingModule
                | Self::ExtraOutput
                | Self::SandboxRefused
                | Self::GuessedEncoding
                | Self::ErrorInSuppliedFile
                | Self::NoSuppliedCode
        )
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
