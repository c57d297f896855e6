#include "engine/output/maps/image_sampler.hpp"

#include <numeric>

namespace sinew {

ImageSampler::Footprint::Footprint(double centre, double step, int size) {
    const auto inside = [&](double pixel) { return static_cast<int>(std::clamp(pixel, 0.0, size - 1.0)); };
    const double middle = centre - 0.5;
    if (step < 1 + 1e-9 && std::abs(middle - std::round(middle)) < 1e-6) {
        first = inside(std::round(middle));
        weights = {1};
        return;
    }
    const double scale = std::clamp<double>(step, 1, size);
    const double low = std::ceil(middle - 2 * scale);
    const auto taps = static_cast<int>(4 * scale) + 1;
    first = inside(low);
    weights.assign(inside(low + taps - 1) - first + 1, 0);
    double total = 0;
    for (int i = 0; i < taps; ++i) {
        const double distance = std::min(std::abs(low + i - middle) / scale, 2.0);
        const double weight =
            distance < 1 ? catmullRom(0.0, 1.0, 0.0, 0.0, distance) : catmullRom(1.0, 0.0, 0.0, 0.0, distance - 1);
        weights[inside(low + i) - first] += static_cast<float>(weight);
        total += weight;
    }
    for (float& weight : weights) weight /= static_cast<float>(total);
}

void ImageSampler::holdRows(int first, int end) {
    constexpr int kRowsAtOnce = 256;
    while (!rows_.empty() && endRow_ - count(rows_) < first) rows_.pop_front();
    while (endRow_ < end) {
        pixels_.reshape(image_->width, std::min(kRowsAtOnce, image_->height - endRow_));
        image_->read(1, pixels_.cells);
        const int wanted = std::clamp(endRow_ + pixels_.height - first, 0, pixels_.height);
        endRow_ += pixels_.height;
        rows_.resize(rows_.size() + wanted, std::vector<float>(columns_.size()));
#pragma omp parallel for
        for (int i = 1; i <= wanted; ++i) {
            const float* from = &pixels_.at(0, pixels_.height - i);
            float* to = rows_[rows_.size() - i].data();
            if (!copiedColumns_.empty())
                for (const int column : copiedColumns_) *to++ = from[column];
            else
                for (const Footprint& column : columns_)
                    *to++ = std::inner_product(column.weights.begin(), column.weights.end(), from + column.first, 0.0F);
        }
    }
}

void ImageSampler::sample(const TexelWindow& window, Grid<float>& out) {
    const Vec2 pixelsPerUv = Vec2(image_->width, image_->height).cwiseQuotient(region_.sizes());
    const Vec2 step = window.texel.cwiseProduct(pixelsPerUv);
    if (columns_.empty()) {
        for (int x = 0; x < window.width; ++x)
            columns_.emplace_back((window.centre(x, 0).x() - region_.min().x()) * pixelsPerUv.x(), step.x(),
                                  image_->width);
        if (std::ranges::all_of(columns_, [](const Footprint& column) { return column.weights.size() == 1; }))
            for (const Footprint& column : columns_) copiedColumns_.push_back(column.first);
    }
    std::vector<Footprint> rows;
    rows.reserve(window.height);
    for (int y = 0; y < window.height; ++y)
        rows.emplace_back((region_.max().y() - window.centre(0, y).y()) * pixelsPerUv.y(), step.y(), image_->height);
    constexpr int kSlack = 4;  // a footprint of one pixel starts after, and ends before, those of its neighbours
    holdRows(rows[0].first - kSlack, std::min(rows.back().end() + kSlack, image_->height));
#pragma omp parallel for
    for (int y = 0; y < window.height; ++y) {
        const auto held = [&](int i) {
            return Eigen::ArrayXf::Map(rows_[rows[y].first + i - endRow_ + count(rows_)].data(), window.width);
        };
        auto sum = Eigen::ArrayXf::Map(&out.at(0, y), window.width);
        sum = rows[y].weights[0] * held(0);
        for (int i = 1; i < count(rows[y].weights); ++i) sum += rows[y].weights[i] * held(i);
    }
}

}  // namespace sinew
