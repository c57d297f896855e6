#include "tests/bench/benchmarks.hpp"

int main(int argc, char** argv) {
    using namespace sinew;
    try {
        if (argc < 2)
            throw Error(
                "Usage: sinew_bench CHARACTER [CLIP]... [KEY=VALUE]...\nWithout clips it measures the skin in held "
                "poses.");
        Scene scene;
        scene.rig.character = argv[1];
        std::vector<Path> clips;
        for (const std::string argument : std::span(argv + 2, argv + argc)) {
            if (const std::size_t equals = argument.find('='); equals != std::string::npos)
                scene.set(argument.substr(0, equals), argument.substr(equals + 1));
            else
                clips.emplace_back(argument);
        }
        clips.empty() ? measurePoses(scene) : measureClips(scene, clips);
    } catch (const Error& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
