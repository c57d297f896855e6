#include "engine/output/maps/texture_maps.hpp"

#include "engine/output/maps/detail_image.hpp"
#include "engine/output/maps/map_sets.hpp"
#include "engine/output/maps/micro_baker.hpp"

namespace sinew {

/// One of mapSets().
struct MapBaker::Work {
    Work(const Model& compiled, MapSet set, FrameRange frames, OutputSet& outputs, Warn warnings)
        : model(compiled),
          request(std::move(set.request)),
          warn(std::move(warnings)),
          layout(std::move(set.layout)),
          files(request, outputs) {
        files.check(request.tension, frames.first, frames.size(), layout.tiles);
        files.check(request.detail, frames.first, frames.size(), layout.tiles);
        if (request.wantsMicro())
            micro.emplace(request, MicroLook(model.settings, model.scene.actor().look),
                          SkinSource{layout.charts, {}, {}}, layout.tiles, Eigen::Vector2i::Constant(request.size),
                          frames.first, frames.size(), files, warn);
    }

    [[nodiscard]] std::vector<CornerStrains> reservesOf(const Model& keyed) const {
        const std::vector<float> byPoint = keyed.surface->sampled(keyed.maps[kReserveMap]);
        std::vector<CornerStrains> reserves;
        reserves.reserve(layout.charts.size());
        for (const ChartedTriangle& chart : layout.charts)
            reserves.push_back({Strain::Constant(byPoint[chart.points[0]]), Strain::Constant(byPoint[chart.points[1]]),
                                Strain::Constant(byPoint[chart.points[2]])});
        return reserves;
    }

    void write(const Frame& posed, const ShareDone& progress) {
        const int frame = posed.number;
        const std::vector<CornerStrains> strains = cornerStrains(model.surface->tension, layout.charts, posed.shown());
        const Fingerprint skin = Fingerprint().add(bytesOf(layout.shapeNumbers())).add(bytesOf(strains));
        const bool hasKept = files.kept > 0;
        const double tensionShare = request.tension.empty() ? 0 : micro ? 0.5 : 1;
        writeTensionImages(files, request, frame, layout, strains, skin,
                           [&](double share) { progress(tensionShare * share); });
        const std::shared_ptr<const Model> keyed = lookAt(model, frame);
        writeDetailImages(files, request, layout, *keyed, posed, strains);
        if (micro) micro->setKeyed(keyed->settings);
        const std::vector<CornerStrains> reserves = micro ? reservesOf(*keyed) : std::vector<CornerStrains>();
        const auto skinOf = [&](int /*tile*/, Fingerprint& inputs) {
            inputs.add(skin).add(bytesOf(reserves));
            return SkinSource{layout.charts, strains, {}, 0, reserves};
        };
        if (micro) micro->write(frame, skinOf, [&](double share) { progress(mix(tensionShare, 1.0, share)); });
        if (!hasKept && files.kept > 0)
            warn(fmt::format("frame {}: maps that are finished already are kept. --force bakes them again.", frame));
    }

    const Model& model;
    MapRequest request;
    Warn warn;
    UvLayout layout;
    MapFiles files;
    std::optional<MicroBaker> micro;
};

MapBaker::MapBaker(const Model& model, const MapRequest& request, FrameRange frames, OutputSet& outputs,
                   const Warn& warn) {
    if (request.isEmpty()) return;
    for (MapSet& set : mapSets(model.surface->character, model.surface->tension, request, warn))
        sets_.push_back(std::make_unique<Work>(model, std::move(set), frames, outputs, warn));
}

MapBaker::~MapBaker() = default;

void MapBaker::write(const Frame& frame, const ShareDone& progress) {
    for (int s = 0; s < count(sets_); ++s)
        sets_[s]->write(frame, [&](double share) { progress((s + share) / count(sets_)); });
}

}  // namespace sinew
