//! Searching free text for a location, in whatever encoding it may be.

use super::coordinates::{follows, has_coordinates};

/// Words that give a location away when a number follows.
const WORDS: &str = "gps,latitude,longitude,coordinates,coordinate ,coordinate:,coords,koordinate,coordonnée,coordonnee,coordenada,geo:,geotag,geohash,utm ,mgrs,緯度,経度,纬度,经度,широта";
/// Parts of the addresses at which maps show a place.
const MAPS: &str = "/maps,//maps.,openstreetmap.org,osm.org,what3words.com,w3w.co,plus.codes";
/// Words that label a place, besides those that [`is_place`] knows as the names of fields.
const LABELS: &str = "places,address,street,town,position,lng,long,where,ort,standort,adresse,lieu,lugar,ubicación,luogo,место,адрес";
/// The same, in scripts that leave no space between words.
const UNSPACED_LABELS: &str = "場所,位置,住所,撮影地,地点,地址,위치,장소";
/// What follows a label in a note, in markup, and in a hierarchy of keywords.
const AFTER_LABEL: [char; 5] = [':', '=', '>', '|', '/'];
/// A run of this many letters and digits is taken for encoded data.
const LONGEST_WORD: usize = 80;

/// Whether any reading of these bytes labels a place or gives coordinates.
pub fn mentions_location(bytes: &[u8]) -> bool {
    let narrow = without_zeros(bytes);
    let latin = || narrow.iter().map(|&byte| char::from(byte)).collect::<String>();
    let wide = |start: usize, from_bytes: fn([u8; 2]) -> u16| {
        let units = bytes.get(start..).unwrap_or_default().as_chunks().0.iter().map(|&pair| from_bytes(pair));
        char::decode_utf16(units).flatten().collect::<String>()
    };
    is_located(&String::from_utf8_lossy(&narrow))
        // Zeros may also separate two strings.
        || (narrow.len() < bytes.len() && is_located(&String::from_utf8_lossy(bytes)))
        || (!bytes.is_ascii() && is_located(&latin()))
        || [u16::from_le_bytes, u16::from_be_bytes]
            .into_iter()
            .any(|order| is_located(&wide(0, order)) || is_located(&wide(1, order)))
}

/// Whether these bytes are text that can be searched, and have no location. UTF-16 that is not Latin fails, as it
/// looks like any other data.
pub fn is_clear(bytes: &[u8]) -> bool {
    let narrow = without_zeros(bytes);
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    // Latin-1 text has only scattered accents. A run of them means another encoding, whose digits we would miss.
    let is_readable = str::from_utf8(&narrow).is_ok()
        || narrow.windows(6).all(|run| run.iter().filter(|byte| !byte.is_ascii()).count() < 3);
    is_readable && !narrow.iter().any(is_control) && is_clear_text(bytes)
}

/// The same, for bytes that are known to be text, as those of a field that is declared to be UTF-16 are.
pub fn is_clear_text(bytes: &[u8]) -> bool {
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/\r\n".contains(byte);
    without_zeros(bytes).split(|byte| !is_base64(byte)).all(|word| word.len() < LONGEST_WORD)
        && !mentions_location(bytes)
}

/// This turns ASCII in UTF-16 or UTF-32 into plain ASCII.
fn without_zeros(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().copied().filter(|&byte| byte != 0).collect()
}

/// Whether a field's name is that of a place. Its namespace is ignored, as each drone and editor has its own.
pub fn is_place(name: &str) -> bool {
    const PARTS: &str = "gps,latitude,longitude,longtitude,altitude,geotag,location,locality,coordinates";
    const STARTS: &str = "country,county,province,footprint";
    const WHOLE: &str = "city,state,place,coverage,worldregion,lat,lon,lrftargetlat,lrftargetlon";
    let name = name.to_ascii_lowercase();
    // EXIF's subject location is a point of the picture.
    (PARTS.split(',').any(|part| name.contains(part)) && name != "subjectlocation")
        || STARTS.split(',').any(|start| name.starts_with(start))
        || WHOLE.split(',').any(|whole| name == whole)
}

fn is_located(text: &str) -> bool {
    let text: String = decode_percents(&unescape(text)).chars().map(to_ascii).map(to_lower_case).collect();
    WORDS.split(',').any(|word| follows(word, &text))
        || MAPS.split(',').any(|address| text.contains(address))
        || text.rsplit(AFTER_LABEL).skip(1).any(ends_with_label)
        || has_coordinates(&text)
}

fn ends_with_label(text: &str) -> bool {
    let mut words = text.trim_end_matches([' ', '"', '\'']).rsplit(|letter: char| !letter.is_alphabetic());
    words.next().is_some_and(|word| {
        is_place(word)
            || LABELS.split(',').any(|label| word == label)
            || UNSPACED_LABELS.split(',').any(|label| word.ends_with(label))
    })
}

/// The digits and signs of other keyboards, as ASCII.
fn to_ascii(letter: char) -> char {
    match letter {
        '！'..='～' => char::from((u32::from(letter) - 0xFEE0) as u8),
        // Arabic and Persian.
        '\u{660}'..='\u{669}' | '\u{6F0}'..='\u{6F9}' => char::from(b'0' + (u32::from(letter) % 16) as u8),
        '\u{66B}' => '.',
        '\u{3000}' | '\u{A0}' => ' ',
        'º' | '˚' | '度' => '°',
        other => other,
    }
}

/// Only for the alphabets of the words above, since Unicode's whole table would add 5 kB to the download.
fn to_lower_case(letter: char) -> char {
    match letter {
        // In Latin, Latin-1 and Cyrillic alike, the small letter is 32 code points after the capital.
        'A'..='Z' | 'À'..='Ö' | 'Ø'..='Þ' | 'А'..='Я' => {
            char::from_u32(u32::from(letter) + 32).unwrap_or(letter)
        }
        other => other,
    }
}

/// Resolves the escapes of a web address.
fn decode_percents(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        let escaped = part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(escaped.unwrap_or(b'%'));
        bytes.extend_from_slice(&part.as_bytes()[escaped.map_or(0, |_| 2)..]);
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Resolves XML's references to characters. The named ones are all punctuation.
fn unescape(text: &str) -> String {
    let mut parts = text.split('&');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let reference = part.split_once(';').and_then(|(name, rest)| {
            let code = match name.strip_prefix('#') {
                Some(digits) => digits
                    .strip_prefix('x')
                    .map_or(digits.parse(), |digits| u32::from_str_radix(digits, 16))
                    .ok(),
                None => ["quot", "apos", "amp", "lt", "gt"].contains(&name).then_some('"'.into()),
            };
            Some((char::from_u32(code?)?, rest))
        });
        let (letter, rest) = reference.unwrap_or(('&', part));
        plain.push(letter);
        plain.push_str(rest);
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coordinates_are_found_however_they_are_written() {
        let located = [
            "48.8584, 2.2945",
            "-33.86,151.21",
            "+48.8584+002.2945/",
            "48,8584 2,2945",
            "N 48.8584° E 2.2945°",
            "48°51′30″",
            "48 deg 51' 30\"",
            "48,51.504N 2,17.67E",
            "48N 2E",
            "https://maps.example/@48.8584,2.2945,17z",
            "geo:lat=48.9",
            "Location: Secret Wood",
            "{\"city\": \"Oslo\"}",
            "４８．８５８４，２．２９４５",
            "北緯35度39分",
            "&#52;8.8584&#x20;2.2945",
            "lat 48.85 lon 2.29",
            "Breite 48.8584, Länge 2.2945",
            "48.85\x002.29",
            "N 48° 51.504 E 002° 17.670",
            "N48 51.504 E2 17.670",
            "48 51 30 N 2 17 40 O",
            "?query=48.85%2C2.29",
            "https://maps.app.goo.gl/AbCd",
            "8FW4V75V+8Q",
            "31U 448251 5411932",
            "٤٨٫٨٥ ٢٫٢٩",
            "{\"shotLocation\": \"Oslo\"}",
            "<city>Oslo</city>",
            "Places|Norway|Oslo",
            "撮影場所：京都",
            "16.77/-3.00",
            "48.858 / 2.294",
            "Coordinates 48 2",
            "GPS 4851.504",
            "ШИРОТА 48",
            "UBICACIÓN: Oslo",
        ];
        for text in located {
            let wide = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
            for bytes in [text.as_bytes().to_vec(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
                assert!(mentions_location(&bytes), "{text}");
            }
        }
        assert!(mentions_location(b"48\xB051'"), "Latin-1");
    }

    #[test]
    fn ordinary_notes_are_clear_and_data_is_not() {
        let ordinary = [
            "iPhone 14 Pro back triple camera 6.86mm f/1.78",
            "HDR+ 1.0.540104767zd",
            "2020:02:29 23:59:01",
            "2020-02-29T23:59:01.123456+01:00",
            "AF-S 24-70mm f/2.8E ED VR",
            "N975FXXS7E1",
            "100% sharp",
            "https://creativecommons.org/licenses/by-sa/4.0/",
            "© 2024 Zoë, 20° in the shade, 1,000 or 2,000 people",
            "Вечер в Москве",
            "Defensive coordinator Sam Lee, 52, before the 2019 final",
            "A wolf with a GPS collar, one of the pack of 12",
            "Latitude Festival 2019.",
            "Espresso 2.50 / 3.20, cake $4.99, $5.99, open 10.30-18.00",
        ];
        ordinary.iter().for_each(|text| assert!(is_clear(text.as_bytes()), "{text}"));
        assert!(is_clear(b"Lumi\xE8re"));
        let shift_jis = b"\x82\x53\x82\x57\x81\x44\x82\x57\x82\x54";
        for data in [&b"\x01\x02\x03"[..], &b"QUJD".repeat(30), b"\xA3\xB4\xA3\xB8\xA1\xA5", shift_jis] {
            assert!(!is_clear(data), "{data:?}");
        }
    }
}
