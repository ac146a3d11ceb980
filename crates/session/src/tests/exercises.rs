//! How exercises start, wait and end.

use super::*;

#[test]
fn an_exercise_is_neither_taken_back_nor_saved_into_the_open_file() {
    let mut test = TestSession::with("1. e4 e5 2. Nf3 Nc6 3. Bb5 *");
    test.run("drill white / e4");
    for line in ["undo", "delete", "save", "resign", "result 1-0", "claim", "annotate", "add 1"] {
        assert!(matches!(test.refused(line), CommandError::InExercise), "{line}");
    }
    test.run("stop / d4");
    assert!(matches!(test.refused("save"), CommandError::NoFile));
}

#[test]
fn on_a_page_the_answer_stays_until_the_next_is_asked_for() {
    let mut test = TestSession::new();
    test.run("learn");
    assert!(test.on_page(Command::Train(TrainCommand::Next)).is_err());
    test.on_page(Command::Train(TrainCommand::Skip)).unwrap();
    assert_eq!(test.label(), "1. e4");
    assert!(matches!(test.refused("e5"), CommandError::ExerciseAnswered));
    test.run("skip");
    assert_eq!(test.session.exercise().unwrap().number, 2);
    assert_eq!(test.session.training_score().unwrap().done, 1);
}

#[test]
fn the_lesson_is_resumed_until_it_is_finished() {
    let mut test = TestSession::new();
    test.session.settings.state = Some(test.path("state"));
    let mut step_after = |lines: &str| {
        test.run(lines);
        test.session.exercise().unwrap().number
    };
    assert_eq!(step_after("learn / e4 / skip / stop / learn --resume"), 3);
    assert_eq!(step_after("learn"), 1);
    assert_eq!(step_after(&("skip / ".repeat(16) + "learn --resume")), 1);
}

#[test]
fn another_pupil_ends_the_exercises_and_is_named_if_new() {
    let mut test = TestSession::new();
    test.session.settings.state = Some(test.path("state"));
    let said = |reply: Reply| -> Vec<String> {
        let sentence = |part| match part {
            ReplyPart::Study(message) => message.to_string(),
            ReplyPart::TrainingMessage(message) => message.to_string(),
            _ => String::new(),
        };
        reply.parts.into_iter().map(sentence).collect()
    };
    assert_eq!(said(test.run("pupil Ben")), ["Ben is a new pupil.", "Progress is kept for Ben."]);
    let ended = "You solved 1 of 1 step without a hint or a wrong try.";
    assert_eq!(said(test.run("learn / e4 / pupil ben")), [ended, "Progress is kept for Ben."]);
}

#[test]
fn asking_the_engine_costs_the_point() {
    let mut test = TestSession::new();
    test.session.settings.engine.program = Some("builtin".into());
    test.run("learn / eval 0.01 / e4");
    let score = test.session.training_score().unwrap();
    assert_eq!((score.right, score.done), (0, 1));
}
