#pragma once

#include <span>
#include <vector>

namespace sinew {

/// Rows of differing length in one flat array.
template <class T>
class Ragged {
public:
    Ragged() = default;
    explicit Ragged(const std::vector<std::vector<T>>& rows) {
        for (const std::vector<T>& row : rows) push(row);
    }

    void push(std::span<const T> row) {
        items_.insert(items_.end(), row.begin(), row.end());
        starts_.push_back(static_cast<int>(items_.size()));
    }
    [[nodiscard]] int size() const { return static_cast<int>(starts_.size()) - 1; }
    [[nodiscard]] int start(int row) const { return starts_[row]; }
    [[nodiscard]] std::span<const T> operator[](int row) const {
        return {items_.data() + starts_[row], items_.data() + starts_[row + 1]};
    }
    [[nodiscard]] std::span<T> operator[](int row) {
        return {items_.data() + starts_[row], items_.data() + starts_[row + 1]};
    }
    [[nodiscard]] const std::vector<T>& items() const { return items_; }

private:
    std::vector<T> items_;
    std::vector<int> starts_{0};
};

}  // namespace sinew
