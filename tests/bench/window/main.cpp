// What a frame of the grid or the values costs at 16 million threads, against one at 4096, in the
// real window. docs/views.md has the method. It exits with 1 if a target is missed.
#include "app/gui/grid/thread_panel.h"
#include "app/gui/outputs/values_panel.h"
#include "app/gui/theme/theme.h"
#include "app/gui/window/main_window.h"
#include "core/base/files.h"
#include "core/run/logging.h"

#include <QApplication>
#include <QImage>
#include <QTimer>

#include <sys/resource.h>

#include <algorithm>
#include <clocale>
#include <cstdio>
#include <ctime>
#include <functional>

namespace warpglass::gui {
namespace {

constexpr double allowed_ratio = 2;
constexpr double allowed_megabytes = 1000;

// In milliseconds.
struct FrameCost {
    double whole = 0;   // with everything in view
    double dearest = 0; // of all the zooms from there to the closest
};

using FrameCosts = std::vector<std::pair<std::string, FrameCost>>;

void wait_while(const std::function<bool()>& busy) {
    QEventLoop loop;
    QTimer poll;
    QObject::connect(&poll, &QTimer::timeout, &loop, [&] {
        if (!busy()) {
            loop.quit();
        }
    });
    poll.start(10);
    loop.exec();
}

// Of the drawing thread alone, so that other work on the machine counts for little.
double thread_milliseconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

// A frame takes under a millisecond, and a shared machine only ever adds to that.
double quickest_frame(Canvas& view) {
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    QImage screen(view.size(), QImage::Format_RGB32);
    std::array<double, 7> frames{};
    for (double& frame : frames) {
        const double start = thread_milliseconds();
        view.render(&screen);
        frame = thread_milliseconds() - start;
    }
    return std::ranges::min(frames);
}

// `zoom_in` says whether it got any closer.
FrameCost cost_at_each_zoom(Canvas& view, const std::function<bool()>& zoom_in) {
    FrameCost cost{.whole = quickest_frame(view)};
    cost.dearest = cost.whole;
    while (zoom_in()) {
        cost.dearest = std::max(cost.dearest, quickest_frame(view));
    }
    return cost;
}

FrameCost grid_cost(GridView& grid) {
    wait_while([&] { return grid.busy(); });
    grid.zoom_to_fit();
    return cost_at_each_zoom(grid, [&] {
        const double before = grid.zoom();
        grid.zoom_in();
        return grid.zoom() > before;
    });
}

void measure_grid(Shell& shell, FrameCosts& costs) {
    GridView& grid = *shell.threads().view();
    for (std::size_t by = color_by_names.size(); by-- > 0;) {
        grid.set_color_by(static_cast<ColorBy>(by));
        costs.emplace_back(std::string("grid by ") + color_by_names[by], grid_cost(grid));
        grid.zoom_to_fit();
    }
    Inspection& inspection = shell.inspection();
    inspection.set_moment(inspection.timeline()->moment_of_record(0, 20));
    costs.emplace_back("grid while stepping", grid_cost(grid));
    grid.zoom_to_fit();
    inspection.set_moment(std::nullopt);
}

void measure_values(ValuesPanel& panel, FrameCosts& costs) {
    ValuesView& view = *panel.view();
    for (std::size_t mode = 0; mode < value_mode_names.size(); ++mode) {
        for (std::size_t aspect = 0; aspect < aspect_names.size(); ++aspect) {
            panel.controls().set_mode(static_cast<ValueMode>(mode));
            panel.controls().set_aspect(static_cast<picture::Aspect>(aspect));
            wait_while([&] { return panel.busy(); });
            view.zoom_to_fit();
            const auto pitch = [&] { return view.box_of(1).left() - view.box_of(0).left(); };
            const FrameCost cost = cost_at_each_zoom(view, [&] {
                const double before = pitch();
                view.zoom_by(2);
                return pitch() > before * 1.001;
            });
            costs.emplace_back(std::string(value_mode_names[mode]) + ", " + aspect_names[aspect],
                               cost);
        }
    }
}

// A window on a finished run, and the least that each of its views has cost.
class Subject {
public:
    Subject(int side, bool flat) {
        window_.resize(1920, 1080);
        window_.show();
        Shell& shell = window_.shell();
        Workbench& workbench = shell.workbench();
        workbench.open(Document::of_files({WARPGLASS_BENCH_FOLDER "/frames.cu"}));
        workbench.set_options({.engine = Engine::sim});
        workbench.set_parameter("flat", flat ? "1" : "0");
        workbench.set_parameter("side", std::to_string(side));
        workbench.set_expected({{"out", expect::Formula{"i % 1000"}}});
        workbench.run();
        wait_while([&] { return workbench.busy(); });
        const Launch* launch = shell.inspection().launch();
        if (launch == nullptr ||
            launch->shape.threads() != static_cast<std::uint64_t>(side) * side ||
            shell.values().view()->series().values.wrong.empty()) {
            throw std::runtime_error("the program did not run as it should");
        }
        // A second run, for detail, would change the recording under the measurements.
        QObject::disconnect(&shell.inspection(), &Inspection::detail_wanted, nullptr, nullptr);
    }

    [[nodiscard]] const FrameCosts& least() const { return least_; }

    void measure() {
        FrameCosts costs;
        measure_grid(window_.shell(), costs);
        measure_values(window_.shell().values(), costs);
        for (std::size_t row = 0; row < least_.size(); ++row) {
            FrameCost& cost = costs[row].second;
            cost.whole = std::min(cost.whole, least_[row].second.whole);
            cost.dearest = std::min(cost.dearest, least_[row].second.dearest);
        }
        least_ = std::move(costs);
    }

private:
    MainWindow window_{Workbench::Saving::off};
    FrameCosts least_;
};

// Returns the largest ratio.
double compare_sizes(bool flat) {
    Subject small_run(64, flat);
    Subject large_run(4096, flat);
    // They take turns, so that a slow spell of the machine falls on both.
    for (int round = 0; round < 4; ++round) {
        small_run.measure();
        large_run.measure();
    }
    const FrameCosts& few = small_run.least();
    const FrameCosts& many = large_run.least();

    std::printf("\n%-22s %25s %27s\n", flat ? "1D launch" : "2D launch", "all in view, ms",
                "dearest zoom, ms");
    std::printf("%-22s %9s %8s %6s %11s %8s %6s\n", "", "4096", "16M", "ratio", "4096", "16M",
                "ratio");
    double largest = 0;
    for (std::size_t row = 0; row < few.size(); ++row) {
        const FrameCost small = few[row].second;
        const FrameCost large = many[row].second;
        std::printf("%-22s %9.2f %8.2f %6.2f %11.2f %8.2f %6.2f\n", few[row].first.c_str(),
                    small.whole, large.whole, large.whole / small.whole, small.dearest,
                    large.dearest, large.dearest / small.dearest);
        largest = std::max({largest, large.whole / small.whole, large.dearest / small.dearest});
    }
    return largest;
}

} // namespace
} // namespace warpglass::gui

int main(int count, char** arguments) {
    using namespace warpglass;
    const TemporaryFolder home;
    qputenv("XDG_DATA_HOME", home.path().c_str());
    qputenv("XDG_CONFIG_HOME", home.path().c_str());
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("XDG_STATE_HOME", home.path().c_str());
    qputenv("QT_LOGGING_RULES", "default.warning=false"); // offscreen warns at each layout
    run::start_logging(false);
    const QApplication application(count, arguments);
    std::setlocale(LC_NUMERIC, "C");
    gui::apply_theme("light");
    double ratio = 0;
    for (const bool flat : {false, true}) {
        ratio = std::max(ratio, gui::compare_sizes(flat));
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    const double megabytes = static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
    std::printf("\nlargest ratio %.2f (target: at most %.0f)\n", ratio, gui::allowed_ratio);
    std::printf("peak memory of the window %.0f MB (target: under %.0f)\n", megabytes,
                gui::allowed_megabytes);
    return ratio <= gui::allowed_ratio && megabytes < gui::allowed_megabytes ? 0 : 1;
}
