#include "prep/itk_adapter.h"

/* Debian's ITK 5.2 lists the features of GCC alone, and refuses Clang, which has them all. */
#if defined(__clang__) && __has_include(<compilers/ITK_COMPILER_INFO_GNU_CXX.h>)
#pragma push_macro("__clang__")
#pragma push_macro("__GNUC__")
#undef __clang__
#undef __GNUC__
#define __GNUC__ 11 /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include <itk_compiler_detection.h>
#pragma pop_macro("__GNUC__")
#pragma pop_macro("__clang__")
#endif

#include <itkAffineTransform.h>
#include <itkImage.h>
#include <itkMattesMutualInformationImageToImageMetricv4.h>
#include <itkN4BiasFieldCorrectionImageFilter.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <memory>
#include <mutex>

namespace {

using Image = itk::Image<float, 3>;
using Mask = itk::Image<unsigned char, 3>;
using Metric = itk::MattesMutualInformationImageToImageMetricv4<Image, Image>;
using Transform = itk::AffineTransform<double, 3>;

/* ITK's inner filters take their threads from process-wide settings. Its factories are set up by
 * the first object that is made, which two threads must not do at once. */
void start_itk() {
    static std::once_flag once;
    std::call_once(once, [] {
        itk::Object::SetGlobalWarningDisplay(false);
        itk::MultiThreaderBase::SetGlobalDefaultThreader(
            itk::MultiThreaderBase::ThreaderEnum::Platform);
        itk::MultiThreaderBase::SetGlobalDefaultNumberOfThreads(1);
        Transform::New();
        itk::MultiThreaderBase::New();
    });
}

template <typename Work> prad_status guarded(const Work &work) {
    errno = 0;
    try {
        start_itk();
        work();
        return PRAD_OK;
    } catch (const std::bad_alloc &) {
        return PRAD_ERROR_MEMORY;
    } catch (const itk::MemoryAllocationError &) {
        return PRAD_ERROR_MEMORY;
    } catch (const std::exception &) {
        /* ITK's threaders pass on every exception as one of their own. */
        return errno == ENOMEM ? PRAD_ERROR_MEMORY : PRAD_ERROR_INPUT;
    }
}

template <typename Target, typename Convert>
typename Target::Pointer image_of(const prad_itk_array &array, const Convert &convert) {
    typename Target::SizeType size;
    std::copy_n(array.size, 3, size.begin());
    auto image = Target::New();
    image->SetRegions(size);
    image->Allocate();
    std::transform(array.values, array.values + image->GetBufferedRegion().GetNumberOfPixels(),
                   image->GetBufferPointer(), convert);
    return image;
}

Image::Pointer image_of(const prad_itk_array &array) {
    return image_of<Image>(array, [](double value) { return static_cast<float>(value); });
}

/* The exact gradient of the linear interpolant. ITK's own are of a smoothed image: they take longer
 * and disagree with the metric's values, which stalls a line search. */
class LinearGradient : public Metric::MovingImageGradientCalculatorType {
  public:
    using Pointer = itk::SmartPointer<LinearGradient>;
    itkFactorylessNewMacro(LinearGradient);

    OutputType Evaluate(const PointType &point) const override {
        const auto &size = GetInputImage()->GetBufferedRegion().GetSize();
        const auto *strides = GetInputImage()->GetOffsetTable();
        const float *corner = GetInputImage()->GetBufferPointer();
        double share[3];
        for (unsigned axis = 0; axis < 3; axis++) {
            const long below =
                std::clamp(static_cast<long>(point[axis]), 0L, static_cast<long>(size[axis]) - 2);
            share[axis] = point[axis] - static_cast<double>(below);
            corner += below * strides[axis];
        }
        OutputType gradient;
        for (unsigned axis = 0; axis < 3; axis++) {
            const unsigned across = (axis + 1) % 3;
            const unsigned beyond = (axis + 2) % 3;
            const auto rise = [&](const float *from) {
                const double near = from[strides[axis]] - from[0];
                const double far = from[strides[across] + strides[axis]] - from[strides[across]];
                return near + share[across] * (far - near);
            };
            const double near = rise(corner);
            const bool is_held_at_edge = share[axis] < 0 || share[axis] > 1;
            gradient[axis] = is_held_at_edge
                                 ? 0
                                 : near + share[beyond] * (rise(corner + strides[beyond]) - near);
        }
        return gradient;
    }

    OutputType EvaluateAtIndex(const IndexType &index) const override {
        return EvaluateAtContinuousIndex(ContinuousIndexType(index));
    }

    OutputType EvaluateAtContinuousIndex(const ContinuousIndexType &index) const override {
        return Evaluate(index);
    }
};

Metric::FixedSampledPointSetType::Pointer point_set_of(const double *points, size_t count) {
    auto set = Metric::FixedSampledPointSetType::New();
    for (size_t index = 0; index < count; index++) {
        set->SetPoint(index, Metric::FixedSampledPointSetType::PointType(points + 3 * index));
    }
    return set;
}

/* ITK lists the matrix by rows, and then the translation. */
unsigned parameter_of(unsigned row, unsigned column) {
    return column < 3 ? 3 * row + column : 9 + row;
}

} // namespace

struct prad_itk_match {
    Metric::Pointer metric = Metric::New();
    Transform::Pointer transform = Transform::New();
    bool is_exhausted = false;
};

prad_status prad_itk_match_create(const prad_itk_array *fixed, const prad_itk_array *moving,
                                  const double *points, size_t count, int bins,
                                  prad_itk_match **match) {
    return guarded([&] {
        auto made = std::make_unique<prad_itk_match>();
        Metric &metric = *made->metric;
        metric.SetMaximumNumberOfWorkUnits(1);
        metric.SetNumberOfHistogramBins(static_cast<itk::SizeValueType>(bins));
        metric.SetFixedImage(image_of(*fixed));
        metric.SetMovingImage(image_of(*moving));
        metric.SetMovingTransform(made->transform);
        metric.SetUseFixedImageGradientFilter(false);
        metric.SetUseMovingImageGradientFilter(false);
        metric.SetMovingImageGradientCalculator(LinearGradient::New());
        metric.SetFixedSampledPointSet(point_set_of(points, count));
        metric.SetUseSampledPointSet(true);
        metric.Initialize();
        *match = made.release();
    });
}

double prad_itk_match_measure(prad_itk_match *match, const prad_affine *map, prad_affine *slope) {
    double cost = NAN;
    const prad_status status = guarded([&] {
        Transform::ParametersType parameters(12);
        for (unsigned term = 0; term < 12; term++) {
            parameters[parameter_of(term / 4, term % 4)] = map->rows[term / 4][term % 4];
        }
        match->transform->SetParameters(parameters);
        if (slope == nullptr) {
            cost = match->metric->GetValue();
            return;
        }
        /* The cost is the information's negative, and ITK's derivative points down the cost. */
        Metric::DerivativeType descent;
        match->metric->GetValueAndDerivative(cost, descent);
        for (unsigned term = 0; term < 12; term++) {
            slope->rows[term / 4][term % 4] = descent[parameter_of(term / 4, term % 4)];
        }
    });
    match->is_exhausted |= status == PRAD_ERROR_MEMORY;
    return status == PRAD_OK && match->metric->GetNumberOfValidPoints() > 0 ? -cost : NAN;
}

prad_status prad_itk_match_free(prad_itk_match *match) {
    const bool is_exhausted = match != nullptr && match->is_exhausted;
    delete match;
    return is_exhausted ? PRAD_ERROR_MEMORY : PRAD_OK;
}

prad_status prad_itk_bias_field(const prad_itk_array *image, const prad_itk_n4 *settings,
                                double *lattice) {
    return guarded([&] {
        using Filter = itk::N4BiasFieldCorrectionImageFilter<Image, Mask, Image>;
        auto filter = Filter::New();
        Filter::VariableSizeArrayType iterations(static_cast<unsigned>(settings->levels));
        iterations.Fill(static_cast<unsigned>(settings->iterations));
        filter->SetInput(image_of(*image));
        filter->SetMaskImage(image_of<Mask>(*image, [](double value) { return value > 0; }));
        filter->SetNumberOfFittingLevels(static_cast<unsigned>(settings->levels));
        filter->SetMaximumNumberOfIterations(iterations);
        filter->SetConvergenceThreshold(static_cast<float>(settings->tolerance));
        filter->SetBiasFieldFullWidthAtHalfMaximum(static_cast<float>(settings->blur));
        filter->Update();
        const auto *found = filter->GetLogBiasFieldControlPointLattice();
        std::transform(found->GetBufferPointer(),
                       found->GetBufferPointer() + found->GetBufferedRegion().GetNumberOfPixels(),
                       lattice, [](const auto &point) { return point[0]; });
    });
}
