"""b-values, echoes, times, scales and units, wherever the standard or a vendor keeps them."""

import struct

import nibabel
import numpy as np
import pytest
from dicom_samples import (
    BIG,
    EXPLICIT,
    IMPLICIT,
    SLICES,
    affine,
    classic,
    convert,
    each,
    enhanced,
    flat,
    item,
    private,
    voxels,
    write,
)

B_VALUES = [800, 0, 1400, 50]
RISING = np.argsort(B_VALUES)
PHILIPS_MR = "Philips MR Imaging DD 001"


@pytest.fixture
def read(prostrad, tmp_path):
    def run(datasets, **options):
        write(tmp_path / "scan", datasets, **options)
        result = convert(prostrad, tmp_path / "scan", tmp_path)
        np.testing.assert_allclose(result.affine, affine(), atol=1e-5)
        return result

    return run


@pytest.fixture
def refusal(prostrad, tmp_path):
    def run(datasets):
        write(tmp_path / "scan", datasets)
        return prostrad("convert", tmp_path / "scan", "-o", tmp_path / "no.nii", status=1).stderr

    return run


def padded(text):
    return text.encode() + b" " * (len(text) % 2)


def siemens(dataset, b, vr="IS", block=None):
    private(
        dataset, "SIEMENS MR HEADER", 0x0019100C, vr, b if vr == "IS" else padded(str(b)), block
    )


def siemens_in_another_block(dataset, b):
    private(dataset, "SOMEONE ELSE", 0x0019100C, "IS", 7)
    siemens(dataset, b, block=0x11)


def siemens_without_creator(dataset, b):
    dataset.Manufacturer = "SIEMENS"
    dataset.add_new(0x0019100C, "IS", b)


def siemens_name(dataset, b):
    dataset.SequenceName = f"*ep_b{b}" + ("t" if b else "")


def ge(dataset, b, vr="IS"):
    dataset.ScanningSequence = ["EP", "SE"]
    numbers = [b + 10**9 if b else 0, 8, 0, 0]
    value = numbers if vr == "IS" else padded("\\".join(map(str, numbers)))
    private(dataset, "GEMS_PARM_01", 0x00431039, vr, value)


def philips(dataset, b, vr="FL"):
    private(
        dataset, "Philips Imaging DD 001", 0x20011003, vr, b if vr == "FL" else struct.pack("<f", b)
    )


def trace_with_zero_gradient(dataset, b):
    dataset.DiffusionBValue, dataset.DiffusionGradientOrientation = b, [0.0, 0.0, 0.0]


def public_before_private(dataset, b):
    dataset.DiffusionBValue = b
    for vendor in (siemens, siemens_name, ge, philips):
        vendor(dataset, 333)


B_WRITERS = {
    "siemens": siemens,
    "siemens UN": lambda dataset, b: siemens(dataset, b, "UN"),
    "siemens OB": lambda dataset, b: siemens(dataset, b, "OB"),
    "siemens block": siemens_in_another_block,
    "siemens orphan": siemens_without_creator,
    "siemens name": siemens_name,
    "siemens XA": lambda dataset, b: private(dataset, "SIEMENS MR SDI 02", 0x00211105, "IS", b),
    "ge": ge,
    "ge UN": lambda dataset, b: ge(dataset, b, "UN"),
    "philips": philips,
    "philips UN": lambda dataset, b: philips(dataset, b, "UN"),
    "trace": trace_with_zero_gradient,
    "public first": public_before_private,
}


@pytest.fixture(autouse=True)
def unknown_types_stay_unknown(monkeypatch):
    monkeypatch.setattr("pydicom.config.replace_un_with_known_vr", False)


@pytest.mark.parametrize("syntax", [EXPLICIT, IMPLICIT, BIG])
@pytest.mark.parametrize("writer", B_WRITERS)
def test_b_values(read, writer, syntax):
    volumes = classic(voxels(4))
    for dataset, b in each(volumes, B_VALUES):
        B_WRITERS[writer](dataset, b)
    result = read(flat(volumes), syntax=syntax)
    assert result.b_values == sorted(B_VALUES)
    np.testing.assert_array_equal(result.values, voxels(4)[RISING])


def test_images_that_are_not_diffusion_get_no_b_value(read):
    slices = flat(classic(voxels(), ScanningSequence="SE"))
    for dataset in slices:
        philips(dataset, 0)
        private(dataset, "GEMS_PARM_01", 0x00431039, "IS", [12, 0, 0, 0])
    assert read(slices).b_values == []


def test_a_volume_without_its_b_value(refusal):
    volumes = classic(voxels(2))
    for dataset in volumes[1]:
        siemens(dataset, 800)
    assert "has no b-value" in refusal(flat(volumes))


def test_directions_stay_together_and_their_trace_is_left_out(read):
    volumes = classic(voxels(5))
    gradients = [[0, 0, 0], [0, 0, 1], [0, 1, 0], [1, 0, 0], [0, 0, 0]]
    for dataset, index in each(volumes, range(5)):
        philips(dataset, 1000 if index else 0)
        dataset.DiffusionGradientOrientation = gradients[index]
    result = read(flat(volumes))
    assert result.b_values == [0, 1000, 1000, 1000]
    assert "left out 5 isotropic" in result.messages
    np.testing.assert_array_equal(result.values, voxels(5)[:4])


def test_ge_shells_follow_from_the_length_of_the_gradient(read):
    volumes = classic(voxels(4), Manufacturer="GE MEDICAL SYSTEMS")
    direction = np.array([0.6, 0, -0.8])
    for dataset, b in each(volumes, B_VALUES):
        ge(dataset, 1400 if b else 0)
        for offset, part in enumerate(direction * np.sqrt(b / 1400)):
            private(dataset, "GEMS_ACQU_01", 0x001910BB + offset, "DS", f"{part:.4f}")
    result = read(flat(volumes))
    assert result.b_values == sorted(B_VALUES)
    np.testing.assert_array_equal(result.values, voxels(4)[RISING])


def test_philips_private_directions_leave_their_trace_out(read):
    volumes = classic(voxels(4))
    gradients = [[0, 0, 0], [0, 0, 1], [0, 1, 0], [0, 0, 0]]
    for dataset, index in each(volumes, range(4)):
        philips(dataset, 1000 if index else 0)
        for offset, part in enumerate(gradients[index]):
            private(dataset, PHILIPS_MR, 0x200510B0 + offset, "FL", part)
    result = read(flat(volumes))
    assert result.b_values == [0, 1000, 1000]
    np.testing.assert_array_equal(result.values, voxels(4)[:3])


@pytest.mark.parametrize("maker", ["TOSHIBA_MEC", "CANON_MEC"])
def test_canon_gives_no_b_value_for_zero(read, maker):
    volumes = classic(voxels(4), Manufacturer=maker, ScanningSequence=["SE", "EP"])
    for dataset, b in each(volumes, B_VALUES):
        if b:
            dataset.DiffusionBValue = b
    result = read(flat(volumes))
    assert result.b_values == sorted(B_VALUES)
    np.testing.assert_array_equal(result.values, voxels(4)[RISING])


@pytest.mark.parametrize("ending", ["", ".nii"])
@pytest.mark.parametrize(("repetition", "status"), [(3010, 0), (5000, 1)])
def test_parts_must_share_their_repetition_time(prostrad, tmp_path, ending, repetition, status):
    for b, time in [(50, 3000), (800, repetition)]:
        write(tmp_path / f"b{b}", flat(classic(voxels(), DiffusionBValue=b, RepetitionTime=time)))
        prostrad("convert", tmp_path / f"b{b}", "-o", tmp_path / f"b{b}.nii")
    parts = f"{tmp_path}/b50{ending}|{tmp_path}/b800{ending}"
    message = prostrad("fit", "adc", parts, "-o", tmp_path / "maps", status=status).stderr
    assert ("from 3000 to 5000 ms, which changes the signal by about 13%" in message) == status


@pytest.mark.parametrize("ending", ["", ".nii"])
@pytest.mark.parametrize(
    ("elements", "status"),
    [
        ({"ImageType": ["DERIVED", "PRIMARY", "EADC"]}, 1),
        ({"SeriesDescription": "Exponential Apparent Diffusion Coefficient"}, 1),
        ({"SeriesDescription": "monoexponential ADC"}, 0),
    ],
)
def test_a_scaled_exponential_adc_is_not_taken_for_adc(
    prostrad, tmp_path, elements, status, ending
):
    write(tmp_path / "map", flat(classic(voxels() // 8 + 200, **elements)))
    prostrad("convert", tmp_path / "map", "-o", tmp_path / "map.nii")
    nibabel.Nifti1Image((voxels()[0].T > 999).astype("u1"), affine()).to_filename(
        tmp_path / "m.nii"
    )
    (tmp_path / "cohort.csv").write_text(f"patient,adc,lesion_mask\n1,map{ending},m.nii\n")
    options = ("-r", "toivonen2019", "--images", "ADCm", "-o", tmp_path / "features.csv")
    message = prostrad("extract", tmp_path / "cohort.csv", *options, status=status).stderr
    assert ("it is an exponential ADC" in message) == status


def test_a_computed_b_value_is_left_out_of_its_series(read):
    volumes = classic(voxels(3))
    for dataset, b in each(volumes, [50, 800, 1400]):
        siemens(dataset, b)
        dataset.ImageType = ["DERIVED", "PRIMARY", "CALC_BVALUE" if b == 1400 else "TRACEW"]
    result = read(flat(volumes))
    assert result.b_values == [50, 800]
    assert "left out 5 computed b-value pictures" in result.messages


@pytest.mark.parametrize("ending", ["", ".nii"])
def test_a_computed_b_value_does_not_join_a_series(prostrad, tmp_path, ending):
    for b, name in [(50, "diff_CALC_BVAL_TRACEW"), (1400, "diffCALC_BVAL")]:
        slices = flat(classic(voxels(), DiffusionBValue=b, SeriesDescription=name))
        write(tmp_path / f"b{b}", slices)
        prostrad("convert", tmp_path / f"b{b}", "-o", tmp_path / f"b{b}.nii")
        (tmp_path / f"b{b}.json").write_text(f'{{"SeriesDescription": "{name}"}}')
    parts = f"{tmp_path}/b50{ending}|{tmp_path}/b1400{ending}"
    message = prostrad("fit", "adc", parts, "-o", tmp_path / "maps", status=1).stderr
    assert "b1400" in message and "computed this b-value" in message


def test_echo_times(read):
    volumes = classic(voxels(3))
    for dataset, echo in each(volumes, [120, 30, 75]):
        dataset.EchoTime = echo
    result = read(flat(volumes))
    assert result.facts["EchoTime"] == pytest.approx([0.03, 0.075, 0.12])
    np.testing.assert_array_equal(result.values, voxels(3)[[1, 2, 0]])


@pytest.mark.parametrize(
    ("keyword", "stamps"),
    [
        ("AcquisitionTime", ["101558", "101605.5", "101613.000000"]),
        ("AcquisitionTime", ["235955.25", "000002.75", "000010.25"]),
        (
            "AcquisitionDateTime",
            ["20201231235955+0100", "20210101000002.5+0100", "20210101000010+0100"],
        ),
        ("TriggerTime", [1000, 8500, 16000]),
    ],
)
def test_dynamic_times(read, keyword, stamps):
    volumes = classic(
        voxels(3), **({"AcquisitionTime": "101500"} if keyword == "TriggerTime" else {})
    )
    for dataset, index in each(volumes, range(3)):
        setattr(dataset, keyword, stamps[index])
        dataset.EchoTime = [1.312, 1.308, 1.31][index]
    result = read(flat(volumes))
    assert result.facts["VolumeTiming"] == [0, 7.5, 15]
    np.testing.assert_array_equal(result.values, voxels(3))


def test_time_points_in_series_of_their_own(prostrad, tmp_path):
    for index, stamp in enumerate(["101558", "101605.5"]):
        values = voxels(2)[index : index + 1]
        write(tmp_path / f"t{index}", flat(classic(values, index, AcquisitionTime=stamp)))
    result = convert(prostrad, f"{tmp_path}/t0|{tmp_path}/t1", tmp_path)
    assert result.facts["VolumeTiming"] == [0, 7.5]
    np.testing.assert_array_equal(result.values, voxels(2))


def test_a_slope_for_each_slice(read):
    slices = flat(classic(voxels()))
    for index, dataset in enumerate(slices):
        dataset.RescaleSlope, dataset.RescaleIntercept = 0.5 + index, -index
    index = np.arange(SLICES)[:, None, None]
    np.testing.assert_array_equal(read(slices).values, voxels() * (0.5 + index) - index)


def philips_scaled(values, gains, vr="FL"):
    volumes = classic(values, RescaleSlope=1.5, RescaleIntercept=3)
    for dataset, index in each(volumes, range(len(gains))):
        philips(dataset, 500 * index)
        gain = gains[index] if vr == "FL" else struct.pack("<f", gains[index])
        private(dataset, PHILIPS_MR, 0x2005100E, vr, gain)
    return volumes


@pytest.mark.parametrize("vr", ["FL", "UN"])
@pytest.mark.parametrize("gains", [[0.25, 0.5, 4], [0.25] * 3])
def test_philips_gain_is_undone_in_signal(read, gains, vr):
    expected = (voxels(3) * 1.5 + 3) / (1.5 * np.reshape(gains, (3, 1, 1, 1)))
    np.testing.assert_array_equal(read(flat(philips_scaled(voxels(3), gains, vr))).values, expected)


def test_philips_gain_stays_in_one_image(read):
    np.testing.assert_array_equal(
        read(flat(philips_scaled(voxels(), [4]))).values, voxels() * 1.5 + 3
    )


@pytest.mark.parametrize("ending", ["", ".nii"])
def test_philips_folders_with_different_gains_fit_to_the_true_adc(prostrad, tmp_path, ending):
    gains, b = np.array([2, 4, 8]), np.array([0, 500, 1000])
    stored = np.round(20000 * np.exp(-b * 1.2e-3) * gains - 2)
    volumes = philips_scaled(
        (stored[:, None, None, None] + 0 * voxels(3)).astype(np.uint16), gains.tolist()
    )
    for index, volume in enumerate(volumes):
        for dataset in volume:
            private(dataset, "Philips Imaging DD 001", 0x20011020, "LO", "DwiSE")
        write(tmp_path / f"b{index}", volume)
        prostrad("convert", tmp_path / f"b{index}", "-o", tmp_path / f"b{index}.nii")
    parts = "|".join(str(tmp_path / f"b{index}{ending}") for index in range(3))
    prostrad("fit", "adc", parts, "-o", tmp_path / "maps")
    adc = nibabel.load(tmp_path / "maps/adc.nii.gz").get_fdata()
    np.testing.assert_allclose(adc, 1.2e-3, rtol=1e-4)


def real_world(code, slope):
    units = item(CodeValue=code, CodingSchemeDesignator="UCUM", CodeMeaning=code)
    return item(
        RealWorldValueSlope=slope, RealWorldValueIntercept=0.0, MeasurementUnitsCodeSequence=[units]
    )


@pytest.mark.parametrize(
    ("elements", "slope", "units"),
    [
        ({"RescaleSlope": 0.5, "RescaleType": "10^-3 mm^2/s"}, 0.5, "10^-3 mm^2/s"),
        ({"RescaleSlope": 2, "RescaleType": "10-6 mm2/s"}, 2, "10^-6 mm^2/s"),
        ({"RescaleSlope": 2, "RescaleType": "US"}, 2, None),
        ({"RealWorldValueMappingSequence": [real_world("um2/s", 2.0)]}, 2, "10^-6 mm^2/s"),
        (
            {
                "RescaleSlope": 7,
                "RealWorldValueMappingSequence": [
                    real_world("1", 3.0),
                    real_world("mm2/s", 2.0**-20),
                ],
            },
            2**-20,
            "mm^2/s",
        ),
        ({"SeriesDescription": "Apparent Diffusion Coefficient (mm2/s)"}, 1, None),
    ],
)
def test_a_finished_map_keeps_its_declared_units(read, elements, slope, units):
    slices = flat(classic(voxels(), ImageType=["DERIVED", "PRIMARY", "ADC"], **elements))
    for dataset in slices:
        philips(dataset, 1000)
        private(dataset, PHILIPS_MR, 0x2005100E, "FL", 1500)
    result = read(slices)
    assert (result.facts.get("Units"), result.b_values) == (units, [])
    np.testing.assert_array_equal(result.values, voxels() * slope)


@pytest.mark.parametrize("is_table", [True, False])
def test_an_adc_that_is_not_one_line_of_the_stored_numbers(refusal, is_table):
    mappings = [real_world("um2/s", 1.0), real_world("um2/s", 2.0)]
    for first, mapping in zip([0, 2000], mappings, strict=True):
        mapping.add_new("RealWorldValueFirstValueMapped", "US", first)
    if is_table:
        del mappings[1], mappings[0].RealWorldValueSlope, mappings[0].RealWorldValueIntercept
        mappings[0].RealWorldValueLUTData = [float(value**2) for value in range(4000)]
    slices = flat(classic(voxels(), RealWorldValueMappingSequence=mappings))
    assert "a table or several lines" in refusal(slices)


def test_philips_rescaling_that_is_only_private(read):
    slices = flat(classic(voxels()))
    for dataset in slices:
        private(dataset, "Philips MR Imaging DD 005", 0x2005140A, "DS", 0.5)
        private(dataset, "Philips MR Imaging DD 005", 0x2005140B, "LO", "10^-3 mm^2/s")
    result = read(slices)
    assert result.facts["Units"] == "10^-3 mm^2/s"
    np.testing.assert_array_equal(result.values, voxels() * 0.5)


def image_type(*words):
    return lambda dataset: setattr(dataset, "ImageType", ["ORIGINAL", "PRIMARY", *words])


@pytest.mark.parametrize(
    ("mark", "name"),
    [
        (image_type("ADC_UNSPECIFIED", "ADC", "UNSPECIFIED"), "ADC"),
        (lambda dataset: private(dataset, PHILIPS_MR, 0x20051011, "CS", "ADC"), "ADC"),
        (image_type("DIFFUSION", "EADC"), "exponential ADC"),
        (image_type("P", "ND"), "phase"),
        (lambda dataset: private(dataset, "GEMS_PARM_01", 0x0043102F, "SS", 1), "phase"),
    ],
)
def test_other_pictures_in_a_diffusion_series_are_left_out(read, mark, name):
    volumes = classic(voxels(3))
    for dataset, b in each(volumes, [0, 1000, 1000]):
        philips(dataset, b)
    for dataset in volumes[2]:
        mark(dataset)
    result = read(flat(volumes))
    assert result.b_values == [0, 1000]
    assert f"left out 5 {name} pictures" in result.messages
    np.testing.assert_array_equal(result.values, voxels(3)[:2])


def test_water_and_fat_are_not_chosen_between(refusal):
    volumes = classic(voxels(2))
    for dataset, word in each(volumes, ["W", "F"]):
        image_type(word)(dataset)
    assert "mixes 5 water pictures with 5 fat pictures" in refusal(flat(volumes))


@pytest.mark.parametrize("syntax", [EXPLICIT, IMPLICIT, BIG])
def test_enhanced_diffusion(read, syntax):
    def groups(volume, index):
        b = [*B_VALUES, 1400][volume]
        diffusion = item(DiffusionDirectionality="ISOTROPIC" if b else "NONE")
        if b:
            diffusion.DiffusionBValue = b
        kind = ["DERIVED", "PRIMARY", "DIFFUSION", "ADC" if volume == 4 else "ISOTROPIC"]
        return item(
            MRDiffusionSequence=[diffusion],
            MRImageFrameTypeSequence=[item(FrameType=kind)],
            PixelValueTransformationSequence=[item(RescaleSlope=1 + index, RescaleIntercept=0)],
        )

    result = read([enhanced(voxels(5), groups)], syntax=syntax)
    assert result.b_values == sorted(B_VALUES)
    slopes = 1 + np.arange(SLICES)[:, None, None]
    np.testing.assert_array_equal(result.values, (voxels(5) * slopes)[RISING])


@pytest.mark.parametrize("vr", ["SQ", "UN"])
def test_enhanced_philips_gain(read, vr):
    def groups(volume, _):
        frame = item(MREchoSequence=[item(EffectiveEchoTime=30.0 * (volume + 1))])
        inner = item()
        private(inner, PHILIPS_MR, 0x2005100E, "FL", 2.0**volume)
        raw = struct.pack(
            "<HHI26sHHIf", 0x2005, 0x10, 26, padded(PHILIPS_MR), 0x2005, 0x100E, 4, 2.0**volume
        )
        value = [inner] if vr == "SQ" else struct.pack("<HHI", 0xFFFE, 0xE000, len(raw)) + raw
        private(frame, "Philips MR Imaging DD 005", 0x2005140F, vr, value)
        return frame

    result = read([enhanced(voxels(3), groups)])
    assert result.facts["EchoTime"] == pytest.approx([0.03, 0.06, 0.09])
    np.testing.assert_array_equal(result.values, voxels(3) / np.reshape([1, 2, 4], (3, 1, 1, 1)))


def test_enhanced_dynamic_series_with_a_file_for_each_volume(read):
    files = []
    for volume, stamp in enumerate(["20201231235958", "20210101000004"]):
        content = item(FrameAcquisitionDateTime=stamp, TemporalPositionIndex=volume + 1)
        values = voxels(2)[volume : volume + 1]
        files.append(
            enhanced(values, lambda *_, content=content: item(FrameContentSequence=[content]))
        )
        files[-1].SOPInstanceUID = f"2.25.5{volume}"
    result = read(files)
    assert result.facts["VolumeTiming"] == [0, 6]
    np.testing.assert_array_equal(result.values, voxels(2))


def test_a_parametric_map_of_real_numbers(read):
    values = voxels(dtype=np.float32) / 1024
    dataset = enhanced(values, lambda *_: item())
    dataset.SOPClassUID, dataset.FloatPixelData = "1.2.840.10008.5.1.4.1.1.30", dataset.PixelData
    del dataset.PixelData, dataset.BitsStored, dataset.HighBit, dataset.PixelRepresentation
    dataset.SharedFunctionalGroupsSequence[0].RealWorldValueMappingSequence = [
        real_world("um2/ms", 1.0)
    ]
    result = read([dataset])
    assert result.facts["Units"] == "10^-3 mm^2/s"
    np.testing.assert_array_equal(result.values, values)


def test_enhanced_frames_that_are_not_all_described(refusal):
    dataset = enhanced(voxels(), lambda *_: item())
    del dataset.PerFrameFunctionalGroupsSequence[1:]
    assert "holds 5 pictures, but the position of 1" in refusal([dataset])


@pytest.mark.parametrize(("description", "b_values"), [("DWI_b0", [0]), ("t2_tse", [])])
def test_a_lone_b_of_zero_counts_where_the_series_is_called_diffusion(read, description, b_values):
    slices = flat(classic(voxels(), DiffusionBValue=0, SeriesDescription=description))
    assert read(slices).b_values == b_values
