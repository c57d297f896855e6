#include "engine/formats/gltf/gltf_value.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "engine/core/error.hpp"

namespace sinew {

GltfValue GltfValue::operator[](const std::string& key) const {
    const bool holds = json_ != nullptr && json_->contains(key) && !json_->at(key).is_null();
    return {holds ? &json_->at(key) : nullptr, place_ + '/' + key};
}

GltfValue GltfValue::at(const GltfValue& index) const { return at(index.index(size())); }

GltfValue GltfValue::at(int index) const {
    return {index < size() ? &json_->at(index) : nullptr, place_ + '/' + std::to_string(index)};
}

int GltfValue::size() const { return json_ != nullptr && json_->is_array() ? static_cast<int>(json_->size()) : 0; }

std::vector<GltfValue> GltfValue::elements() const {
    std::vector<GltfValue> all;
    all.reserve(size());
    for (int i = 0; i < size(); ++i) all.push_back(at(i));
    return all;
}

int GltfValue::index(int end) const {
    if (json_ == nullptr) fail("is missing");
    if (whole() >= static_cast<std::size_t>(end)) fail("refers to something that is missing");
    return static_cast<int>(whole());
}

std::size_t GltfValue::whole(std::size_t otherwise) const {
    constexpr double kLargest = 1e12;  // so that sums and small multiples cannot overflow
    const double value = number(static_cast<double>(otherwise));
    if (value < 0 || value > kLargest || value != std::floor(value)) fail("is not a whole number in range");
    return static_cast<std::size_t>(value);
}

double GltfValue::number(double otherwise) const {
    if (json_ == nullptr) return otherwise;
    if (!json_->is_number() || !(std::abs(json_->get<double>()) < 1e30)) fail("is not a number");
    return json_->get<double>();
}

std::vector<double> GltfValue::numbers(std::vector<double> otherwise) const {
    if (json_ != nullptr && static_cast<std::size_t>(size()) != otherwise.size())
        fail(fmt::format("is not a list of {} numbers", otherwise.size()));
    for (int i = 0; i < size(); ++i) otherwise[i] = at(i).number(0);
    return otherwise;
}

bool GltfValue::flag(bool otherwise) const {
    if (json_ != nullptr && !json_->is_boolean()) fail("is not true or false");
    return json_ == nullptr ? otherwise : json_->get<bool>();
}

std::string GltfValue::text(const std::string& otherwise) const {
    if (json_ != nullptr && !json_->is_string()) fail("is not text");
    return json_ == nullptr || json_->get_ref<const std::string&>().empty() ? otherwise : json_->get<std::string>();
}

void GltfValue::fail(const std::string& what) const { throw Error("{} {}. Export it again.", place_, what); }

}  // namespace sinew
