//! How a game's command is split on each system.

use wavewright::unstable::game::Quoting;

use crate::support::Folder;

#[test]
fn on_windows_backslashes_and_apostrophes_belong_to_the_path() {
    let cases: [(&str, &[&str]); 10] = [
        (r"C:\Users\O'Neil\game.exe --headless", &[r"C:\Users\O'Neil\game.exe", "--headless"]),
        (r"py C:\Ann's\Bob's\game.py", &["py", r"C:\Ann's\Bob's\game.py"]),
        (r#""C:\James' games\game.exe"  -q "#, &[r"C:\James' games\game.exe", "-q"]),
        (r"'C:\My Games\game.exe' -q", &[r"C:\My Games\game.exe", "-q"]),
        (r"'C:\Ann's games\game.exe' 'it's here'", &[r"C:\Ann's games\game.exe", "it's here"]),
        (r#"godot --path "C:\My Game\" -s"#, &["godot", "--path", r"C:\My Game\", "-s"]),
        (r#"game --a="x y" --b='x y'"#, &["game", "--a=x y", "--b=x y"]),
        (r"\\server\share\game.exe #1", &[r"\\server\share\game.exe", "#1"]),
        (r#"game "" ''"#, &["game", "", ""]),
        (r#"game '{"fast": true}'"#, &["game", r#"{"fast": true}"#]),
    ];
    for (command, words) in cases {
        assert_eq!(Quoting::Windows.split(command).unwrap(), words, "{command}");
    }
}

#[test]
fn on_windows_a_path_alone_needs_no_quotes() {
    let folder = Folder::with("Ann's game.exe", "");
    let path = folder.path("Ann's game.exe").display().to_string();
    assert_eq!(Quoting::Windows.split(&path).unwrap(), [path]);
}

#[test]
fn on_unix_a_command_is_quoted_as_in_sh() {
    let words = Quoting::Unix.split(r#"my\ game 'it'\''s' "a \"b\"" c'd e'f # note"#).unwrap();
    assert_eq!(words, ["my game", "it's", r#"a "b""#, "cd ef"]);
}

#[test]
fn no_words_or_an_open_quote_is_no_command() {
    for quoting in [Quoting::Unix, Quoting::Windows] {
        for command in ["", " \t", "\"game", "game 'level one"] {
            assert_eq!(quoting.split(command), None, "{quoting:?}: {command}");
        }
    }
}
