// heard.csv, waves.json and the exposure map.
#include <algorithm>
#include <filesystem>

#include "io/files.hpp"
#include "io/results/results.hpp"

namespace throng {
namespace {

class HeardWriter : public ResultWriter {
public:
    HeardWriter(std::string path, std::span<const Listener> listeners) : file_(std::move(path)) {
        for (const Listener& listener : listeners) names_.push_back(csv_cell(listener.name));
        file_.print("time,listener,wave,intensity,direction,path_length,bounces,diffractions\n");
    }

    void after_step(Simulation& simulation) override {
        const std::span<const Hearing> heard = simulation.waves().listener_hearings();
        rows_.assign(heard.begin(), heard.end());
        std::ranges::stable_sort(rows_, {}, &Hearing::time);
        for (const Hearing& row : rows_) {
            file_.print("{:.6f},{},{},{:.7g},{:.6f},{:.4f},{},{}\n", row.time, names_[row.listener], row.wave,
                        row.intensity, row.direction(), row.path_length, row.bounces, row.diffractions);
        }
    }

    void finish(Simulation& /*simulation*/) override { file_.flush(); }

private:
    OutputFile file_;
    std::vector<std::string> names_;
    std::vector<Hearing> rows_;
};

/// One wave a line, printed rather than built as a document: there may be a million.
class LiveWaveWriter : public ResultWriter {
public:
    explicit LiveWaveWriter(std::string path) : file_(std::move(path)) {}

    void finish(Simulation& simulation) override {
        const std::vector<LiveWave> waves = simulation.waves().live_waves();
        file_.print("[");
        for (const LiveWave& wave : waves) {
            file_.print(
                R"({}{{"id": {}, "source": "{}", "origin": [{}, {}], "radius": {:.10g}, "intensity": {:.10g}, "arcs": [)",
                &wave == waves.data() ? "\n" : ",\n", wave.id, kSourceNames[static_cast<size_t>(wave.source)],
                wave.origin.x, wave.origin.y, wave.radius, wave.intensity);
            print_arcs(wave.arcs);
            file_.print(R"(], "echoes": [)");
            for (const LiveEcho& echo : wave.echoes) {
                file_.print(
                    R"({}{{"centre": [{}, {}], "radius": {:.7g}, "intensity": {:.7g}, "bounces": {}, "diffractions": {}, "arcs": [)",
                    &echo == wave.echoes.data() ? "" : ", ", echo.centre.x, echo.centre.y, echo.radius,
                    echo.intensity, echo.bounces, echo.diffractions);
                print_arcs(echo.arcs);
                file_.print("]}}");
            }
            file_.print("]}}");
        }
        file_.print("\n]\n");
        file_.flush();
    }

private:
    void print_arcs(std::span<const Arc> arcs) {
        for (const Arc& arc : arcs)
            file_.print("{}[{}, {}]", &arc == arcs.data() ? "" : ", ", arc.start, arc.end);
    }

    OutputFile file_;
};

/// In ESRI's dialect of well-known text, which is what readers of a .prj expect.
std::string prj_text(const Projection& projection) {
    return fmt::format(R"(PROJCS["Throng_Transverse_Mercator",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",)"
                       R"(SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],)"
                       R"(UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],)"
                       R"(PARAMETER["False_Easting",{:.4f}],PARAMETER["False_Northing",{:.4f}],)"
                       R"(PARAMETER["Central_Meridian",{:.10f}],PARAMETER["Scale_Factor",{:.10f}],)"
                       R"(PARAMETER["Latitude_Of_Origin",0.0],UNIT["Meter",1.0]])",
                       projection.offset.x, projection.offset.y, projection.central_meridian,
                       projection.scale);
}

/// The map as an ESRI ASCII grid, if the run ends with one.
class ExposureWriter : public ResultWriter {
public:
    enum class Scale : uint8_t { Linear, Decibels };

    ExposureWriter(Results& results, std::string stem, Scale scale)
        : results_(results), stem_(std::move(stem)), scale_(scale) {}

    /// It is too late to refuse a name that is taken, so the files then get another.
    void finish(Simulation& simulation) override {
        const ExposureMap map = simulation.waves().exposure();
        if (map.values.empty()) return;
        const std::filesystem::path grid = results_.free_path_for(stem_ + ".asc", simulation);
        write_grid(map, grid);
        if (const auto& projection = simulation.world().map->projection) {
            OutputFile file(results_.free_path_for(grid.stem().string() + ".prj", simulation));
            file.print("{}", prj_text(*projection));
            file.flush();
        }
    }

private:
    static constexpr int kNoData = -9999;

    void write_grid(const ExposureMap& map, const std::string& path) const {
        OutputFile file(path);
        file.print("ncols {}\nnrows {}\nxllcorner {}\nyllcorner {}\ncellsize {}\nNODATA_value {}\n",
                   map.columns, map.rows, map.corner.x, map.corner.y, map.cell, kNoData);
        for (uint32_t row = map.rows; row-- > 0;) {
            for (uint32_t column = 0; column < map.columns; ++column) {
                const double sum = map.at(column, row);
                const char end = column + 1 < map.columns ? ' ' : '\n';
                // Always with a decimal point: GDAL takes a grid that starts without any for one of integers.
                if (scale_ == Scale::Linear) {
                    file.print("{:#.6g}{}", sum, end);
                } else {
                    file.print("{:.2f}{}", sum > 0 ? decibels(sum) : kNoData, end);
                }
            }
        }
        file.flush();
    }

    Results& results_;
    std::string stem_;
    Scale scale_;
};

}  // namespace

void add_wave_results(Results& results, Simulation& simulation) {
    results.add<HeardWriter>(results.path_of("heard.csv"), simulation.waves().listeners());
    results.add<LiveWaveWriter>(results.path_of("waves.json"));
    results.add<ExposureWriter>(results, "exposure", ExposureWriter::Scale::Linear);
    results.add<ExposureWriter>(results, "exposure_db", ExposureWriter::Scale::Decibels);
}

}  // namespace throng
