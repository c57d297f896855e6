#include "tests/bench/benchmarks.hpp"
#include "tests/bench/race.hpp"

namespace sinew {
namespace {

/// Null if `words` name no race.
nlohmann::json race(std::span<const std::string> words) {
    const auto is = [&](const char* name, int arguments) { return count(words) == arguments + 1 && words[0] == name; };
    const int threads = omp_get_max_threads();
    omp_set_num_threads(1);
    if (is("beams", 0)) return raceBeams();
    if (is("slab", 0)) return raceSlab();
    if (is("garment", 2)) return raceGarment(words[1], words[2]);
    if (is("micro", 0)) return raceMicro();
    omp_set_num_threads(threads);
    return is("human", 2) ? raceHuman(words[1], words[2]) : nlohmann::json();
}

void printTable(std::span<const std::string> words) {
    const std::string table = words.size() > 1 ? words[0] : "";
    if (table != "poses" && table != "clips" && table != "faults" && table != "drift" && table != "flesh" &&
        table != "convergence" && table != "gaits" && table != "firing" && table != "garments")
        throw Error(
            "Usage: sinew_bench poses|clips|faults|drift|flesh|convergence|gaits|firing|garments CHARACTER [CLIP]... "
            "[KEY=VALUE]...\n"
            "       sinew_bench beams | slab | garment SCENE POINTS | micro | human CHARACTER CLIP");
    Scene scene;
    scene.actor().rig.character = words[1];
    std::vector<Path> clips;
    for (const std::string& word : words.subspan(2)) {
        const std::size_t equals = word.find('=');
        if (word.ends_with("=cloth") || word.ends_with("=hair"))
            assignRole(scene.actor().rig.roles, word.substr(0, equals), word.substr(equals + 1), "role");
        else if (equals != std::string::npos)
            scene.actor().set(word.substr(0, equals), word.substr(equals + 1));
        else
            clips.emplace_back(word);
    }
    if (table == "poses") measurePoses(scene);
    if (table == "clips") measureClips(scene, clips);
    if (table == "faults") measureFaults(scene, clips);
    if (table == "flesh") measureFlesh(scene, clips);
    if (table == "convergence") measureConvergence(scene, clips);
    if (table == "gaits") measureGaits(scene, clips);
    if (table == "firing") measureFiring(scene, clips);
    if (table == "garments") measureGarments(scene, clips);
    if (table == "drift") measureDrift(scene);
}

}  // namespace
}  // namespace sinew

int main(int argc, char** argv) {
    try {
        const std::vector<std::string> words(argv + 1, argv + argc);
        if (const nlohmann::json figures = sinew::race(words); !figures.is_null())
            fmt::print("{}\n", figures.dump());
        else
            sinew::printTable(words);
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
