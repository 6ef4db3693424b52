//! A location is found wherever it is, and no byte of it is left when it is removed.

use image::ImageDecoder;
use patchprior::photo::Notice;

use super::fixtures::*;
use super::tags::{SECONDS, Value, camera, gps, one_pixel, short, tagged};

const PLACE: &str = "Timbuktu";

fn in_exif(field: (u16, Value)) -> Vec<u8> {
    jpeg_with_exif(&[vec![field]])
}

fn in_xmp(attributes: &str, elements: &str) -> Vec<u8> {
    jpeg_with_xmp(&xmp(attributes, elements))
}

/// Files that each hold a location in one way.
fn located() -> Vec<(&'static str, Vec<u8>)> {
    let exif = tagged(&[[camera(), vec![gps()]].concat()]);
    let unicode = [b"UNICODE\0".to_vec(), wide("北 GPS 16 Timbuktu", u16::to_be_bytes)].concat();
    let city = xmp("photoshop:City='Timbuktu'", "");
    let nested = "<ext:LocationShown><rdf:Bag><rdf:li><ext:Name>Timbuktu</ext:Name></rdf:li></rdf:Bag></ext:LocationShown>";
    let extension: &[&[u8]] = &[b"http://ns.adobe.com/xmp/extension/\0", &[b'0'; 40], &city];
    let text = format!("\nexif\n     999\n{}\n", hexadecimal(&[EXIF_HEADER, &exif].concat()));
    let raw_profile = [&b"Raw profile type exif\0\0"[..], &deflated(text.as_bytes())].concat();
    let plain_exif: &[&[u8]] = &[EXIF_HEADER, &tagged(&[camera()])];
    let resource: &[&[u8]] = &[b"Photoshop 3.0\08BIM\x04\x22\0\0", &(exif.len() as u32).to_be_bytes(), &exif];
    let tiff = |tag| tagged(&[one_pixel(vec![tag])]);
    vec![
        ("EXIF", jpeg_with(&[(0xE1, &[EXIF_HEADER, &exif])])),
        ("second EXIF", jpeg_with(&[(0xE1, plain_exif), (0xE1, &[EXIF_HEADER, &exif])])),
        ("thumbnail's directory", jpeg_with_exif(&[camera(), vec![gps()]])),
        ("XMP attribute", jpeg_with_xmp(&city)),
        ("XMP element", in_xmp("", "<exif:GPSLatitude>Timbuktu</exif:GPSLatitude>")),
        ("XMP structure", in_xmp("", nested)),
        ("drone's XMP", in_xmp("drone-dji:GpsLongtitude='Timbuktu'", "")),
        ("video's XMP", in_xmp("xmpDM:shotLocation='Timbuktu'", "")),
        ("Darwin Core", in_xmp("", "<dwc:locality>Timbuktu</dwc:locality>")),
        ("XMP note", in_xmp("", "<dc:subject><rdf:li>Timbuktu 16.77, -3.00</rdf:li></dc:subject>")),
        ("Windows' comment", in_exif((40092, Value::Bytes(wide("16.77 -3.00 Timbuktu", u16::to_le_bytes))))),
        ("Unicode comment", in_exif((34665, Value::Directory(vec![(37510, Value::Bytes(unicode))])))),
        ("IPTC caption", jpeg_with(&[(0xED, &[&iptc(&[(120, "Timbuktu 16°46'N")])])])),
        ("broken XMP", jpeg_with_xmp(b"<a exif:GPSLatitude='16 Timbuktu")),
        ("extended XMP", jpeg_with(&[(0xE1, extension)])),
        ("IPTC", jpeg_with(&[(0xED, &[&iptc(&[(120, "A caption"), (90, PLACE)])])])),
        ("Photoshop's EXIF", jpeg_with(&[(0xED, resource)])),
        ("comment", jpeg_with(&[(0xFE, &[b"GPS 16.77 -3.00 Timbuktu"])])),
        ("PNG EXIF", png_with(&ramp(), &[(b"eXIf", &exif)])),
        ("PNG raw profile", png_with(&ramp(), &[(b"zTXt", &raw_profile)])),
        ("PNG text", png_with(&ramp(), &[(b"tEXt", b"exif:GPSLatitude\0Timbuktu")])),
        ("PNG XMP", png_with(&ramp(), &[(b"iTXt", &[b"XML:com.adobe.xmp\0\0\0\0\0", &city[..]].concat())])),
        ("TIFF GPS", tiff(gps())),
        ("TIFF XMP", tiff((700, Value::Bytes(city.clone())))),
        ("GeoTIFF", tiff((34737, Value::Text(PLACE)))),
    ]
}

fn gives_it_away(file: &[u8]) -> bool {
    holds(file, PLACE)
        || holds(file, &wide(PLACE, u16::to_be_bytes)[1..])
        || holds(file, SECONDS.to_be_bytes())
}

fn wide(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

#[test]
fn a_field_that_nobody_has_heard_of_cannot_leak() {
    let sources = [
        in_xmp("new:Spot='Timbuktu'", ""),
        in_xmp("photoshop:Spot='Timbuktu'", ""),
        in_xmp("xmlns:cc='urn:Timbuktu' cc:license='Timbuktu'", ""),
        in_xmp("", "<dc:creator><new:Spot>Timbuktu</new:Spot></dc:creator>"),
        in_xmp("", "<!-- Timbuktu --><?spot Timbuktu?>"),
        in_exif((50000, Value::Text(PLACE))),
        in_exif((34665, Value::Directory(vec![(50000, Value::Ratios(vec![(SECONDS, 1)]))]))),
        in_exif((34665, Value::Directory(vec![(37510, Value::Bytes(b"JIS\0\0\0\0\0Timbuktu".into()))]))),
        jpeg_with(&[(0xED, &[&iptc(&[(230, PLACE)])])]),
        jpeg_with(&[(0xED, &[b"Photoshop 3.0\08BIM\x0F\xA0\0\0\0\0\0\x08Timbuktu"])]),
        jpeg_with(&[(0xFE, &[b"\x01\x02Timbuktu"])]),
        jpeg_with_xmp(b"<Spot><rdf:li>Timbuktu</rdf:li></Spot>"),
        png_with(&ramp(), &[(b"tEXt", b"Spot\0Timbuktu")]),
        png_with(&ramp(), &[(b"sPLT", b"Timbuktu\0\x08\0\0\0\0\0\0")]),
    ];
    for (index, source) in sources.iter().enumerate() {
        let photo = open(source);
        assert!(gives_it_away(&saved(&photo, None, false)), "{index}");
        assert_eq!(losses(source, None, true), [Notice::OpaqueMetadata], "{index}");
        assert!(OUTPUTS.iter().all(|&format| !gives_it_away(&saved(&photo, Some(format), true))), "{index}");
    }
}

#[test]
fn a_known_field_stays_under_any_prefix() {
    let packet = xmp("xmlns:ns1='http://ns.adobe.com/photoshop/1.0/' ns1:Credit='Jane Doe'", "");
    let result = saved(&open(&jpeg_with_xmp(&packet)), None, true);
    assert_eq!(decoder(&result).xmp_metadata().unwrap(), Some(packet));
}

#[test]
fn a_location_is_kept_by_default_and_removed_on_request() {
    for (name, source) in located() {
        let photo = open(&source);
        assert!(photo.info().has_location, "{name}");
        assert!(gives_it_away(&saved(&photo, None, false)), "{name}");
        for format in OUTPUTS {
            let result = saved(&photo, Some(format), true);
            assert!(!gives_it_away(&result) && !open(&result).info().has_location, "{name} as {format}");
        }
    }
}

#[test]
fn the_rest_of_the_metadata_outlives_the_location() {
    let exif = tagged(&[[camera(), vec![gps(), (274, short(6))]].concat()]);
    let source = jpeg_with(&[
        (0xE1, &[EXIF_HEADER, &exif]),
        (0xE1, &[XMP_HEADER, &xmp("photoshop:City='Timbuktu'", "<a:Location><a:City/></a:Location>")]),
        (0xED, &[&iptc(&[(90, PLACE), (120, "A caption")])]),
        (0xFE, &[b"A comment"]),
    ]);
    let result = saved(&open(&source), None, true);
    for text in ["Lumière", "2020:02:29 23:59:01", "A caption", "A comment"] {
        assert!(holds(&result, text), "{text}");
    }
    assert_eq!(decoder(&result).xmp_metadata().unwrap(), Some(xmp("", "")));
    assert!(difference(&upright(&result), &upright(&source)) <= 3);
}

#[test]
fn what_cannot_be_searched_goes_too_and_is_named() {
    let exif = [tagged(&[camera()]), b"Timbuktu, left behind by an editor".to_vec()].concat();
    let source = jpeg_with(&[(0xE1, &[EXIF_HEADER, &exif]), (0xE6, &[b"Vendor's Timbuktu"])]);
    let result = saved(&open(&source), None, true);
    assert!(!gives_it_away(&result) && !holds(&result, "Maker's note"));
    assert_eq!(losses(&source, None, true), [Notice::OpaqueMetadata]);
}

#[test]
fn a_caption_goes_only_if_it_gives_a_place_and_then_with_a_notice() {
    let captions = [("The coordinator in 2019: tea 2.50 / 3.20", true), ("Camp at 16.77, -3.00", false)];
    for (caption, stays) in captions {
        let sources = [
            in_exif((270, Value::Text(caption))),
            in_xmp(
                "",
                &format!("<dc:description><rdf:Alt><rdf:li>{caption}</rdf:li></rdf:Alt></dc:description>"),
            ),
            jpeg_with(&[(0xED, &[&iptc(&[(120, caption)])])]),
            jpeg_with(&[(0xFE, &[caption.as_bytes()])]),
            png_with(&ramp(), &[(b"tEXt", format!("Description\0{caption}").as_bytes())]),
        ];
        let expected = Vec::from_iter((!stays).then_some(Notice::LocatedText));
        for (index, source) in sources.iter().enumerate() {
            assert_eq!(holds(&saved(&open(source), None, true), caption), stays, "{index}");
            assert_eq!(losses(source, None, true), expected, "{index}");
        }
    }
}

#[test]
fn a_camera_without_a_fix_has_no_location() {
    let zeros =
        Value::Directory(vec![(0, Value::Bytes(vec![2, 2, 0, 0])), (2, Value::Ratios(vec![(0, 1); 3]))]);
    let packet = xmp("exif:GPSVersionID='2.2.0.0' xmlns:gps='urn:gps'", "");
    let source = jpeg_with(&[
        (0xE1, &[EXIF_HEADER, &tagged(&[vec![(34853, zeros)]])]),
        (0xE1, &[XMP_HEADER, &packet]),
    ]);
    assert!(!open(&source).info().has_location);
}
