// Starting DCMTK, and opening a file with it.
#include "io/dicom_adapter.h"

#include <dcmtk/dcmdata/dcdict.h>
#include <dcmtk/dcmdata/dcistrmf.h>
#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>
#include <dcmtk/oflog/oflog.h>

#include <cerrno>
#include <dlfcn.h>

#include <filesystem>

using namespace dicom_adapter;

namespace {

constexpr size_t dictionary_room = 8 << 20;

// A wheel carries the dictionary beside this library, for machines that have no DCMTK.
bool load_carried_dictionary() {
    Dl_info library;
    if (dladdr(reinterpret_cast<void *>(&load_carried_dictionary), &library) == 0 ||
        library.dli_fname[0] != '/') {
        return false;
    }
    const auto path = std::filesystem::path(library.dli_fname).replace_filename("dicom.dic");
    const bool is_loaded = dcmDataDict.wrlock().loadDictionary(path.c_str(), OFFalse);
    dcmDataDict.wrunlock();
    return is_loaded;
}

// DCMTK's settings and codecs belong to the process. They are set on first use.
bool start_dcmtk() {
    static const bool has_dictionary = [] {
        // DCMTK loads its dictionary without checking its allocations, so first see that it fits.
        ::operator delete(::operator new(dictionary_room));
        OFLog::getLogger("dcmtk").setLogLevel(OFLogger::OFF_LOG_LEVEL);
        DcmRLEDecoderRegistration::registerCodecs();
        DJDecoderRegistration::registerCodecs();
        DJLSDecoderRegistration::registerCodecs();
        return dcmDataDict.isDictionaryLoaded() || load_carried_dictionary();
    }();
    return has_dictionary;
}

// NOLINTNEXTLINE(misc-no-recursion): `levels` bounds it.
bool is_deeper_than(DcmObject &container, int levels) {
    for (DcmObject *child = container.nextInContainer(nullptr); child != nullptr;
         child = container.nextInContainer(child)) {
        if (!child->isLeaf() && (levels == 0 || is_deeper_than(*child, levels - 1))) {
            return true;
        }
    }
    return false;
}

prad_status load(prad_dicom_file &file, prad_error *error) {
    const char *path = file.path.c_str();
    if (!start_dcmtk()) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: DCMTK cannot find its dictionary. Set DCMDICTPATH to its dicom.dic",
                         path);
    }
    bounded_stream<DcmInputFileStream> stream(path);
    // When DCMTK cannot copy the path, it opens a null one.
    if (stream.status().bad() && (errno == ENOMEM || errno == EFAULT)) {
        return PRAD_ERROR_MEMORY;
    }
    if (stream.status().bad()) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT, "%s: cannot read: %s", path,
                         stream.status().text());
    }
    const OFCondition result = parse(file.format, stream, EXS_Unknown);
    if (stream.too_deep || is_deeper_than(*file.format.getDataset(), 2 * PRAD_DICOM_DEPTH_LIMIT)) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: its sequences are nested deeper than the limit of %d", path,
                         PRAD_DICOM_DEPTH_LIMIT);
    }
    if (stream.too_long) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT, "%s: it is larger than the limit of %zu GiB",
                         path, PRAD_IMAGE_BYTE_LIMIT >> 30);
    }
    if (result == EC_MemoryExhausted) {
        return PRAD_ERROR_MEMORY;
    }
    if (result.bad()) {
        return PRAD_FAIL(error, PRAD_ERROR_INPUT,
                         "%s: the DICOM file is cut short or damaged. Copy or export it again",
                         path);
    }
    return PRAD_OK;
}

} // namespace

prad_status prad_dicom_open_partly(const char *path, prad_dicom_file **file, prad_error *error) {
    *file = nullptr;
    return guarded(PRAD_ERROR_MEMORY, [&] {
        start_dcmtk();
        *file = new prad_dicom_file;
        (*file)->path = path;
        return load(**file, error);
    });
}

prad_status prad_dicom_open(const char *path, prad_dicom_file **file, prad_error *error) {
    const prad_status status = prad_dicom_open_partly(path, file, error);
    if (status != PRAD_OK) {
        prad_dicom_close(file);
    }
    return status;
}

void prad_dicom_close(prad_dicom_file **file) {
    delete *file;
    *file = nullptr;
}

prad_dicom_item *prad_dicom_root(prad_dicom_file *file) {
    return wrap(file->format.getDataset());
}
