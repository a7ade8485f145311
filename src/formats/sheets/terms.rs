//! The words that cells use for yes, no, nothing, air and ground.

use super::read::Cell;
use crate::formats::words::{is_among, words};
use crate::model::Hits;

/// What spreadsheets call true in each of their languages, and then what people type.
const YES: &str = "true wahr vrai verdadero verdadeiro vero waar sant sann sand tosi prawda pravda igaz doğru adevărat \
    истина істина αληθες αληθές 참 真 \
    1 yes y t x × on ✓ ✔ ✅ ☑ ○ ◯ o ja oui sí si sì sim tak ano igen evet kyllä da да так 예 네 はい 是";
const NO: &str = "false falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda hamis yanliş yanlış fals \
    ложь хибність ψευδες ψευδές 거짓 偽 假 \
    0 no n f off ✗ ✘ ❌ ☐ nein non não nao nee nej nei nie ne nem hayır ei нет ні 아니오 아니요 いいえ 否";
const NONE: &str = "none nothing kein keine aucun aucune ninguno ninguna nenhum nessuno geen brak 없음 なし 无 無";
const BLANKS: &str = "- -- – — − n/a n.a. na null nil";

const GROUND: &str = "ground land walking walkers walker surface boden sol terre tierra 지상";
const AIR: &str = "air aerial airborne flying fly flyer flyers flier fliers sky luft aire 공중";
const BOTH: &str = "both all any everything beide alle tous ambos 모두";
const BESIDE_TARGETS: &str = "only and or und et y unit units enemy enemies target targets anti";

pub fn yes_or_no(text: &str) -> Option<bool> {
    let text = text.trim_end_matches('\u{fe0f}').to_lowercase();
    is_among(&text, YES).then_some(true).or(is_among(&text, NO).then_some(false))
}

pub fn is_a_cross(text: &str) -> bool {
    matches!(text, "x" | "X" | "×")
}

/// Whether it says in a word that there is none. A 0 or a single letter does not.
pub fn is_none(text: &str) -> bool {
    is_among(&text.to_lowercase(), NONE) || (text.len() > 1 && yes_or_no(text) == Some(false))
}

/// Empty, a dash or a word such as `none`. An apostrophe before it keeps it text.
pub fn is_nothing(cell: &Cell) -> bool {
    match cell {
        Cell::Text(text) => is_among(&text.to_lowercase(), BLANKS) || is_none(text),
        other => *other == Cell::Empty,
    }
}

/// As in `Air only` or `ground, air`.
pub fn hits(text: &str) -> Option<Hits> {
    let one = |word: &String| {
        let mut lists = [(GROUND, Hits::Ground), (AIR, Hits::Air), (BOTH, Hits::Both)].into_iter();
        lists.find(|own| is_among(word, own.0)).map(|own| own.1)
    };
    let all: Vec<_> =
        words(text).iter().filter(|own| !is_among(own, BESIDE_TARGETS)).map(one).collect::<Option<_>>()?;
    all.into_iter().reduce(|a, b| if a == b { a } else { Hits::Both })
}
