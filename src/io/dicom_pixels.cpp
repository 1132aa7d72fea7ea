// The frames of a DICOM file, decoded through DCMTK.
#include "io/dicom_adapter.h"

#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcpxitem.h>

#include <algorithm>
#include <cmath>
#include <vector>

using namespace dicom_adapter;

namespace {

constexpr prad_dicom_tag float_pixels = 0x7FE00008;
constexpr prad_dicom_tag double_pixels = 0x7FE00009;
constexpr prad_dicom_tag integer_pixels = 0x7FE00010;

DcmElement *find_pixels(prad_dicom_file &file) {
    DcmElement *element = find_from(prad_dicom_root(&file), float_pixels);
    return element != nullptr && tag_of(*element) <= integer_pixels ? element : nullptr;
}

// A whole number of the header up to 2^31, or else 0.
unsigned whole_number(prad_dicom_file &file, prad_dicom_tag tag, unsigned if_absent) {
    const double number = prad_dicom_number(prad_dicom_root(&file), tag);
    if (std::isnan(number)) {
        return if_absent;
    }
    return number >= 0 && number <= 0x1p31 && number == std::floor(number)
               ? static_cast<unsigned>(number)
               : 0;
}

bool choose_type(prad_dicom_file &file, prad_dicom_tag element) {
    const bool is_signed = whole_number(file, 0x00280103, 0) == 1;
    const unsigned bits = file.bits_allocated = whole_number(file, 0x00280100, 0);
    if (element != integer_pixels) {
        file.pixels.type = element == double_pixels ? PRAD_FLOAT64 : PRAD_FLOAT32;
        file.bits_stored = bits;
        return bits == 8 * prad_voxel_size(file.pixels.type);
    }
    file.bits_stored = whole_number(file, 0x00280101, bits);
    file.high_bit = whole_number(file, 0x00280102, file.bits_stored - 1);
    if (bits == 32) {
        file.pixels.type = is_signed ? PRAD_INT32 : PRAD_UINT32;
    } else if (bits == 16) {
        file.pixels.type = is_signed ? PRAD_INT16 : PRAD_UINT16;
    } else {
        file.pixels.type = is_signed && bits == 8 ? PRAD_INT8 : PRAD_UINT8;
    }
    return (bits == 1 || bits == 8 || bits == 16 || bits == 32) && file.bits_stored > 0 &&
           file.high_bit < bits && file.high_bit + 1 >= file.bits_stored;
}

prad_status check_syntax(prad_dicom_file &file, prad_error *error) {
    const DcmXfer syntax(file.format.getDataset()->getOriginalXfer());
    const std::string_view uid = syntax.getXferID();
    const std::string_view jpeg = "1.2.840.10008.1.2.4.";
    const std::string_view decoded[] = {"50", "51", "57", "70", "80", "81"};
    const bool is_jpeg = uid.substr(0, jpeg.size()) == jpeg;
    file.compressed = is_jpeg || syntax.getXfer() == EXS_RLELossless;
    file.pixels.is_lossy =
        syntax.getXfer() == EXS_JPEGProcess1 || syntax.getXfer() == EXS_JPEGProcess2_4;
    if (is_jpeg &&
        std::count(std::begin(decoded), std::end(decoded), uid.substr(jpeg.size())) == 0) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: its pixels are stored as %s, which is not read. Decompress each file "
                         "with `gdcmconv --raw IN OUT`",
                         file.path.c_str(), syntax.getXferName());
    }
    return PRAD_OK;
}

// Frames of single bits follow one another with no padding.
prad_status check_length(prad_dicom_file &file, DcmElement &element, prad_error *error) {
    const prad_dicom_pixels &pixels = file.pixels;
    const size_t needed =
        (pixels.columns * pixels.rows * pixels.frames * file.bits_allocated + 7) / 8;
    const size_t length = element.getLength();
    if (length < needed || length == DCM_UndefinedLength) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: its pixels are cut short of the %zu bytes that its header claims. "
                         "Copy or export it again",
                         file.path.c_str(), needed);
    }
    // Writers have padded rows, frames or segments to whole bytes, and nothing tells which.
    if (file.bits_allocated == 1 && pixels.columns % 8 != 0 && length > needed + needed % 2) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: its single bits take %zu bytes in place of %zu, so they are padded "
                         "against the standard and would be read shifted. Export it again with "
                         "newer software, or as a label map",
                         file.path.c_str(), length, needed);
    }
    return PRAD_OK;
}

prad_status describe(prad_dicom_file &file, prad_error *error) {
    const char *path = file.path.c_str();
    DcmElement *element = find_pixels(file);
    if (element == nullptr) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: it has no pixels, and may be cut short. Copy or export it again",
                         path);
    }
    if (whole_number(file, 0x00280002, 1) != 1) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: it is a colour picture. Use the grey series that it was made from",
                         path);
    }
    prad_dicom_pixels &pixels = file.pixels;
    pixels.rows = whole_number(file, 0x00280010, 0);
    pixels.columns = whole_number(file, 0x00280011, 0);
    pixels.frames = whole_number(file, 0x00280008, 1);
    if (pixels.rows == 0 || pixels.columns == 0 || pixels.frames == 0 ||
        !choose_type(file, tag_of(*element))) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: its rows, columns, frames or bits per pixel are missing or "
                         "impossible. Export it again",
                         path);
    }
    if (pixels.frames > PRAD_DICOM_FRAME_LIMIT ||
        static_cast<double>(pixels.rows * pixels.columns) *
                static_cast<double>(pixels.frames * file.bits_allocated) >
            8.0 * PRAD_IMAGE_BYTE_LIMIT) {
        return PRAD_FAIL(
            error, PRAD_ERROR_INPUT,
            "%s: it claims %zu frames of %zu x %zu pixels, past the limit of %d frames "
            "or %zu GiB",
            path, pixels.frames, pixels.columns, pixels.rows, PRAD_DICOM_FRAME_LIMIT,
            PRAD_IMAGE_BYTE_LIMIT >> 30);
    }
    PRAD_TRY(check_syntax(file, error));
    if (!file.compressed) {
        PRAD_TRY(check_length(file, *element, error));
    }
    file.pixel_element = element;
    return PRAD_OK;
}

// False if a JPEG stream starts here whose frame header gives another size.
bool jpeg_fits(const Uint8 *bytes, size_t size, const prad_dicom_pixels &pixels) {
    const auto word = [&](size_t at) { return size_t{bytes[at]} << 8 | bytes[at + 1]; };
    if (size < 2 || word(0) != 0xFFD8) {
        return true;
    }
    for (size_t at = 2; at + 9 <= size && bytes[at] == 0xFF;
         at += bytes[at + 1] == 0xFF ? 1 : 2 + word(at + 2)) {
        if (word(at) >= 0xFFC0 && word(at) <= 0xFFC3) {
            return word(at + 5) == pixels.rows && word(at + 7) == pixels.columns;
        }
    }
    return true;
}

// DCMTK pads a JPEG picture that is smaller than the header says, and reports success.
bool fragments_fit(prad_dicom_file &file) {
    auto *data = dynamic_cast<DcmPixelData *>(file.pixel_element);
    DcmPixelSequence *fragments = nullptr;
    if (data == nullptr || data->getEncapsulatedRepresentation(
                                   file.format.getDataset()->getOriginalXfer(), nullptr, fragments)
                               .bad()) {
        return data != nullptr;
    }
    // The first item is the table of offsets.
    DcmObject *fragment = fragments->nextInContainer(nullptr);
    while (fragment != nullptr && (fragment = fragments->nextInContainer(fragment)) != nullptr) {
        const std::string_view bytes = stored_bytes(*static_cast<DcmElement *>(fragment));
        if (!jpeg_fits(reinterpret_cast<const Uint8 *>(bytes.data()), bytes.size(), file.pixels)) {
            return false;
        }
    }
    return true;
}

prad_status decompress(prad_dicom_file &file, prad_error *error) {
    if (!fragments_fit(file) ||
        file.format.getDataset()->chooseRepresentation(EXS_LittleEndianExplicit, nullptr).bad() ||
        whole_number(file, 0x00280100, 0) != file.bits_allocated) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: its compressed pixels are damaged, or disagree with its header. Copy "
                         "or export it again",
                         file.path.c_str());
    }
    file.format.getDataset()->removeAllButCurrentRepresentations();
    PRAD_TRY(check_length(file, *file.pixel_element, error));
    file.compressed = false;
    return PRAD_OK;
}

bool read_bytes(prad_dicom_file &file, size_t first, size_t count, void *bytes) {
    return file.pixel_element
        ->getPartialValue(bytes, static_cast<Uint32>(first), static_cast<Uint32>(count))
        .good();
}

bool read_bits(prad_dicom_file &file, size_t first, size_t count, uint8_t *values) {
    const size_t skipped = first % 8;
    std::vector<uint8_t> packed((skipped + count + 7) / 8);
    if (!read_bytes(file, first / 8, packed.size(), packed.data())) {
        return false;
    }
    const uint8_t *bytes = packed.data();
    for (size_t i = 0; i < count; i++) {
        values[i] = bytes[(skipped + i) / 8] >> (skipped + i) % 8 & 1;
    }
    return true;
}

template <typename Word>
void keep_stored_bits(const prad_dicom_file &file, Word *values, size_t count) {
    const prad_voxel_type type = file.pixels.type;
    const bool is_signed = type == PRAD_INT8 || type == PRAD_INT16 || type == PRAD_INT32;
    const unsigned shift = (file.high_bit + 1 - file.bits_stored) % (8 * sizeof(Word));
    const auto mask = static_cast<Word>((uint32_t{1} << file.bits_stored) - 1);
    const auto sign = static_cast<Word>(is_signed ? mask / 2 + 1 : 0);
    for (size_t i = 0; i < count; i++) {
        values[i] = static_cast<Word>((((values[i] >> shift) & mask) ^ sign) - sign);
    }
}

prad_status decode(prad_dicom_file &file, size_t frame, void *values, prad_error *error) {
    if (file.pixel_element == nullptr) {
        PRAD_TRY(describe(file, error));
    }
    if (file.compressed) {
        PRAD_TRY(decompress(file, error));
    }
    const size_t count = file.pixels.columns * file.pixels.rows;
    const size_t size = prad_voxel_size(file.pixels.type);
    if (frame >= file.pixels.frames ||
        !(file.bits_allocated == 1
              ? read_bits(file, frame * count, count, static_cast<uint8_t *>(values))
              : read_bytes(file, frame * count * size, count * size, values))) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT, "%s: cannot read frame %zu", file.path.c_str(),
                         frame + 1);
    }
    if (file.bits_stored == file.bits_allocated) {
        return PRAD_OK;
    }
    if (size == 1) {
        keep_stored_bits(file, static_cast<uint8_t *>(values), count);
    } else if (size == 2) {
        keep_stored_bits(file, static_cast<uint16_t *>(values), count);
    } else {
        keep_stored_bits(file, static_cast<uint32_t *>(values), count);
    }
    return PRAD_OK;
}

} // namespace

bool prad_dicom_has_pixels(prad_dicom_file *file) {
    return find_pixels(*file) != nullptr;
}

prad_status prad_dicom_describe(prad_dicom_file *file, prad_dicom_pixels *pixels,
                                prad_error *error) {
    if (file->pixel_element == nullptr) {
        PRAD_TRY(guarded(PRAD_ERROR_MEMORY, [&] { return describe(*file, error); }));
    }
    *pixels = file->pixels;
    return PRAD_OK;
}

prad_status prad_dicom_decode(prad_dicom_file *file, size_t frame, void *values,
                              prad_error *error) {
    return guarded(PRAD_ERROR_MEMORY, [&] { return decode(*file, frame, values, error); });
}
