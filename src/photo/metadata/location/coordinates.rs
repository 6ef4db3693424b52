//! Recognising coordinates in lower-case text, by the shape of their numbers.

/// With this many decimals, two numbers of degrees are coordinates however far apart they stand.
const FINE_DECIMALS: usize = 4;

/// A number, with the text since the previous one and all that follows.
struct Number<'a> {
    before: &'a str,
    /// How many digits come before the decimal mark.
    whole: usize,
    /// How many come after it. It is 0 unless they could be those of degrees or minutes.
    decimals: usize,
    after: &'a str,
}

pub fn has_coordinates(text: &str) -> bool {
    let numbers: Vec<_> = numbers(text).collect();
    let is_angular = text.contains('°') || numbers.iter().any(|number| number.decimals > 0);
    numbers.iter().filter(|number| number.decimals >= FINE_DECIMALS).count() > 1
        || numbers.array_windows().any(is_pair)
        || names_hemispheres(numbers.iter().map(Number::word_after))
        // Without a sign of degrees, these letters are more often part of a product's name.
        || (is_angular && names_hemispheres(numbers.iter().map(Number::word_before)))
        || has_plus_code(text)
}

fn numbers(mut rest: &str) -> impl Iterator<Item = Number<'_>> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    std::iter::from_fn(move || {
        let (before, number) = rest.split_at(rest.find(|letter: char| letter.is_ascii_digit())?);
        let whole = digits(number);
        let decimals = number[whole..].strip_prefix(['.', ',']).map_or(0, digits);
        // After a comma, three digits are more often thousands, and in "48,51.504N" two are minutes.
        let is_precise = whole <= 3 && decimals >= if number[whole..].starts_with('.') { 2 } else { 4 };
        rest = &number[if is_precise { whole + 1 + decimals } else { whole }..];
        Some(Number { before, whole, decimals: if is_precise { decimals } else { 0 }, after: rest })
    })
}

/// Whether a number that could be a coordinate stands just after `word`, or one with decimals anywhere.
pub fn follows(word: &str, text: &str) -> bool {
    /// The most bytes between the word and its number.
    const NEAR: usize = 16;
    let is_year =
        |number: &Number| number.whole == 4 && !matches!(number.after.as_bytes(), [b'.', b'0'..=b'9', ..]);
    let is_near =
        |rest| numbers(rest).next().is_some_and(|number| number.before.len() <= NEAR && !is_year(&number));
    text.contains(word)
        && (text.split(word).skip(1).any(is_near) || numbers(text).any(|number| number.decimals > 0))
}

/// Whether they are two numbers with decimals side by side, degrees and minutes, or a UTM easting and northing.
fn is_pair([first, second]: &[Number; 2]) -> bool {
    const LONGEST_GAP: usize = 12;
    let gap = second.before;
    let is_only_a_gap = gap.len() <= LONGEST_GAP
        && gap.split(|letter: char| !letter.is_ascii_alphabetic()).all(|word| {
            matches!(word, "lat" | "lon" | "lng" | "long" | "me")
                || word.chars().all(|letter| "nsew".contains(letter))
        });
    let are_minutes = || {
        let mark =
            second.after.trim_start_matches(|letter: char| letter.is_ascii_digit() || " .,".contains(letter));
        second.decimals > 0 || mark.starts_with(['\'', '′', '’', '"', '分'])
    };
    (is_only_a_gap && first.decimals > 0 && second.decimals > 0 && !are_amounts(first, second))
        || (matches!(gap.trim(), "°" | "deg") && are_minutes())
        || (is_only_a_gap && gap.contains(' ') && (first.whole, second.whole) == (6, 7))
}

/// Prices, times and scores have two decimals, and are written as alternatives, as a range or with a currency.
fn are_amounts(first: &Number, second: &Number) -> bool {
    let gap = second.before;
    let is_signed = first.before.ends_with(['+', '-']) || (gap.ends_with('-') && gap != "-");
    let is_angular = gap.contains(|letter: char| letter == '°' || letter.is_ascii_alphabetic());
    let is_amount = gap.contains(['/', '-', '–', '—', '$', '€', '£', '¥', '%', '×'])
        || second.after.trim_start().starts_with(['$', '€', '£', '¥', '%']);
    first.decimals.max(second.decimals) == 2 && is_amount && !is_signed && !is_angular
}

impl Number<'_> {
    fn word_before(&self) -> &str {
        self.before.trim_end().rsplit(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default()
    }

    fn word_after(&self) -> &str {
        let rest = self.after.trim_start_matches([' ', '°', '\'', '"', '′', '″']);
        rest.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default()
    }
}

/// Whether north or south is followed by east or west. In some languages one of those begins with O.
fn names_hemispheres<'a>(mut words: impl Iterator<Item = &'a str>) -> bool {
    words.any(|word| matches!(word, "n" | "s" | "north" | "south"))
        && words.any(|word| matches!(word, "e" | "w" | "o" | "east" | "west"))
}

/// An Open Location Code: four to eight of its digits, a plus sign, and two or three more.
fn has_plus_code(text: &str) -> bool {
    let is_code = |part: &str| part.chars().all(|digit| "23456789cfghjmpqrvwx".contains(digit));
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '+');
    words.filter_map(|word| word.split_once('+')).any(|(area, spot)| {
        matches!((area.len(), spot.len()), (4 | 6 | 8, 2 | 3)) && is_code(area) && is_code(spot)
    })
}
