#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace sinew {

/// A place in a glTF's JSON, which may be empty. Asking it for what it does not hold throws an Error that names it.
class GltfValue {
public:
    GltfValue(const nlohmann::json* json, std::string place) : json_(json), place_(std::move(place)) {}

    explicit operator bool() const { return json_ != nullptr; }
    [[nodiscard]] GltfValue operator[](const std::string& key) const;
    /// The element that `index` refers to.
    [[nodiscard]] GltfValue at(const GltfValue& index) const;
    [[nodiscard]] GltfValue at(int index) const;
    [[nodiscard]] GltfValue extension(const std::string& name) const { return (*this)["extensions"][name]; }
    /// Of a list; anything else has none.
    [[nodiscard]] int size() const;
    [[nodiscard]] std::vector<GltfValue> elements() const;

    /// From 0, and less than `end`.
    [[nodiscard]] int index(int end) const;
    // An empty place gives `otherwise`.
    [[nodiscard]] std::size_t whole(std::size_t otherwise = 0) const;
    [[nodiscard]] double number(double otherwise) const;
    [[nodiscard]] std::vector<double> numbers(std::vector<double> otherwise) const;
    [[nodiscard]] bool flag(bool otherwise) const;
    [[nodiscard]] std::string text(const std::string& otherwise = {}) const;

    [[noreturn]] void fail(const std::string& what) const;

private:
    const nlohmann::json* json_;
    std::string place_;  ///< "file: /meshes/0"
};

}  // namespace sinew
