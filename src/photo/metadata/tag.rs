//! The numbers of the TIFF and EXIF tags that are read or written.

pub const INTEROPERABILITY_INDEX: u16 = 1;
pub const SUBFILE_TYPE: u16 = 254;
pub const OLD_SUBFILE_TYPE: u16 = 255;
pub const WIDTH: u16 = 256;
pub const HEIGHT: u16 = 257;
pub const BITS_PER_SAMPLE: u16 = 258;
pub const COMPRESSION: u16 = 259;
pub const PHOTOMETRIC: u16 = 262;
pub const FILL_ORDER: u16 = 266;
pub const DESCRIPTION: u16 = 270;
pub const STRIP_OFFSETS: u16 = 273;
pub const ORIENTATION: u16 = 274;
pub const SAMPLES_PER_PIXEL: u16 = 277;
pub const ROWS_PER_STRIP: u16 = 278;
pub const STRIP_LENGTHS: u16 = 279;
pub const LEAST_VALUE: u16 = 280;
pub const GREATEST_VALUE: u16 = 281;
pub const X_RESOLUTION: u16 = 282;
pub const Y_RESOLUTION: u16 = 283;
pub const PLANAR_CONFIGURATION: u16 = 284;
pub const RESOLUTION_UNIT: u16 = 296;
pub const PREDICTOR: u16 = 317;
pub const PALETTE: u16 = 320;
pub const TILE_WIDTH: u16 = 322;
pub const TILE_HEIGHT: u16 = 323;
pub const TILE_OFFSETS: u16 = 324;
pub const TILE_LENGTHS: u16 = 325;
pub const SUBDIRECTORIES: u16 = 330;
pub const EXTRA_SAMPLES: u16 = 338;
pub const SAMPLE_FORMAT: u16 = 339;
pub const JPEG_TABLES: u16 = 347;
pub const THUMBNAIL_OFFSET: u16 = 513;
pub const THUMBNAIL_LENGTH: u16 = 514;
pub const XMP: u16 = 700;
pub const DEPTH: u16 = 32997;
pub const METAMORPH_PLANES: u16 = 33629;
pub const IPTC: u16 = 33723;
pub const PHOTOSHOP: u16 = 34377;
pub const EXIF: u16 = 34665;
pub const ICC_PROFILE: u16 = 34675;
pub const GPS: u16 = 34853;
pub const SUBJECT_AREA: u16 = 37396;
pub const MAKER_NOTE: u16 = 37500;
pub const USER_COMMENT: u16 = 37510;
pub const PHOTOSHOP_LAYERS: u16 = 37724;
pub const COLOUR_SPACE: u16 = 40961;
pub const EXIF_WIDTH: u16 = 40962;
pub const EXIF_HEIGHT: u16 = 40963;
pub const INTEROPERABILITY: u16 = 40965;
pub const SENSOR_X_RESOLUTION: u16 = 41486;
pub const SENSOR_Y_RESOLUTION: u16 = 41487;
pub const SUBJECT_POINT: u16 = 41492;
pub const GDAL_NO_DATA: u16 = 42113;
pub const DNG_VERSION: u16 = 50706;
pub const IMAGEJ_LENGTHS: u16 = 50838;
pub const CREDENTIALS: u16 = 52545;

/// Tags that say how a file's pixels were laid out, which would be false of any other file.
pub fn is_layout(tag: u16) -> bool {
    matches!(
        tag,
        254..=266 | 273 | 277..=281 | 284 | 288..=293 | 317 | 320..=347 | 512..=532 | 32995..=32998
    )
}
