/// What the tests share: their files, and checks.
#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>

#include "engine/core/error.hpp"
#include "solvers/math.hpp"

namespace sinew::test {

inline std::filesystem::path example(const char* name) { return std::filesystem::path(SINEW_EXAMPLES) / name; }

inline bool hasData() { return std::getenv("SINEW_TEST_DATA") != nullptr; }
inline std::filesystem::path data(const std::string& name) {
    return std::filesystem::path(std::getenv("SINEW_TEST_DATA")) / name;
}

/// Counted as skipped without SINEW_TEST_DATA.
#define DATA_TEST_CASE(name) TEST_CASE((name)*doctest::skip(!sinew::test::hasData()))

/// A whole human: the test data's, or else the example.
inline std::filesystem::path wholeBodyFile(const std::string& name = "body/body.glb") {
    return hasData() ? data(name) : example("human.fbx");
}
/// A clip of the test data, or else the example clip.
inline std::filesystem::path clipFile(const std::string& name) {
    return hasData() ? data("motion/" + name + ".bvh") : example("range_of_motion.bvh");
}
/// All of `names` with the test data. Without it only the first, for the example.
inline std::vector<std::string> variants(std::vector<std::string> names) {
    if (!hasData()) names.resize(1);
    return names;
}

/// Skipped only if there is no test data and no example human. `--test-suite-exclude=whole_body` leaves these out.
#define BODY_TEST_CASE(name)                             \
    TEST_CASE((name)*doctest::test_suite("whole_body") * \
              doctest::skip(!std::filesystem::exists(sinew::test::wholeBodyFile())))

inline void ignoreWarning(const std::string& /*message*/) {}

/// Within `share` of `value`, however small that is.
inline doctest::Approx near(double value, double share) { return doctest::Approx(value).epsilon(share).scale(0); }

/// The message of the Error that `action` throws.
template <class Action>
std::string errorOf(const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

#define CHECK_MENTIONS(text, part)                                   \
    do {                                                             \
        const std::string whole = (text);                            \
        CHECK_MESSAGE(whole.find(part) != std::string::npos, whole); \
    } while (false)

/// Seeded numbers from -1 to 1.
class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}
    double number() { return std::uniform_real_distribution<>(-1, 1)(engine_); }
    Vec3 vector() {
        return Vec3::NullaryExpr([&] { return number(); });
    }
    Rigid rigid() { return {fromRotationVector(2 * vector()), vector()}; }

private:
    std::mt19937 engine_;
};

/// A folder that is removed with its contents.
class Scratch {
public:
    Scratch() : path_((std::filesystem::temp_directory_path() / "sinew-XXXXXX").string()) {
        REQUIRE(mkdtemp(path_.data()) != nullptr);
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { std::filesystem::remove_all(path_); }

    std::filesystem::path operator/(const std::string& name) const { return std::filesystem::path(path_) / name; }
    std::filesystem::path write(const std::string& name, const std::string& text) const {
        std::ofstream(*this / name, std::ios::binary) << text;
        return *this / name;
    }

private:
    std::string path_;
};

/// The least relative error of `gradient` against central differences of `energy`, over several step sizes.
template <class Vector, class Energy>
double gradientError(const Vector& gradient, const Energy& energy) {
    double best = 1;
    for (const double h : {1e-4, 1e-5, 1e-6, 1e-7}) {
        Vector numeric;
        for (int i = 0; i < gradient.size(); ++i)
            numeric[i] = (energy(Vector(h * Vector::Unit(i))) - energy(Vector(-h * Vector::Unit(i)))) / (2 * h);
        best = std::min(best, (numeric - gradient).norm() / gradient.norm());
    }
    return best;
}

}  // namespace sinew::test
