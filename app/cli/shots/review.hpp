/// Review frames and movies, with the shot's names, its changed settings and the frame's number burnt in.
#pragma once

#include <list>

#include "app/cli/shot_job.hpp"
#include "app/cli/shot_view.hpp"
#include "app/cli/shots/picture.hpp"
#include "app/cli/shots/process.hpp"
#include "app/render/offscreen.hpp"

namespace sinew {

class Review {
public:
    /// Throws if an output cannot be written.
    Review(ShotJob& job, const RenderArguments& arguments, FrameRange frames, const std::optional<Layers>& layers,
           const std::optional<UvRegion>& region);

    void draw(const Frame& frame);
    /// Completes the movies.
    void finish();

private:
    struct Movie {
        Movie(const StagedPath& path, std::pair<int, int> size, const Model& model, FrameRange frames);

        Path target;
        OutputSet scratch;  ///< never committed
        Process encoder;
    };
    void burnIn(int frame, Picture& picture) const;

    ShotJob& job_;
    std::pair<int, int> size_;
    std::vector<PathPattern> patterns_;
    std::list<Movie> movies_;
    std::optional<Typeface> typeface_;
    std::vector<std::string> caption_;
    std::optional<OffscreenContext> context_;
    std::optional<ShotView> view_;
    std::optional<Canvas> canvas_;
};

}  // namespace sinew
