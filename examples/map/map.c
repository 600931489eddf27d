// Draws a town and its traffic as SVG, from the C interface alone.
//
//     cc map.c -lthrong -o map && ./map [INPUT] > town.svg
#include <stdio.h>
#include <stdlib.h>
#include <throng/throng.h>

static const double kSeconds = 20;
static const double kDegreesInRadian = 57.29578;

static void must(ThrongStatus status) {
    if (status == THRONG_OK) return;
    fprintf(stderr, "%s\n", throng_last_error());
    exit(EXIT_FAILURE);
}

/// Begins an element, and leaves it open for more attributes.
static void begin_shape(const char* element, ThrongShapes shapes, size_t row) {
    printf("<%s points='", element);
    for (uint32_t i = shapes.starts[row]; i < shapes.starts[row + 1]; ++i)
        printf("%.2f,%.2f ", shapes.items[i].x, shapes.items[i].y);
    printf("'");
}

static void draw_polygons(const char* name, const char* colour, ThrongShapes outlines, size_t count) {
    printf("<g id='%s' fill='%s'>\n", name, colour);
    for (size_t row = 0; row < count; ++row) {
        begin_shape("polygon", outlines, row);
        printf("/>\n");
    }
    printf("</g>\n");
}

static void draw_town(ThrongSimulator city) {
    const ThrongLanes* lanes = NULL;
    const ThrongJunctions* junctions = NULL;
    const ThrongBuildings* buildings = NULL;
    const ThrongCourtyards* courtyards = NULL;
    const ThrongWalls* walls = NULL;
    must(throng_lanes(city, &lanes));
    must(throng_junctions(city, &junctions));
    must(throng_buildings(city, &buildings));
    must(throng_courtyards(city, &courtyards));
    must(throng_walls(city, &walls));

    draw_polygons("buildings", "#cdbfae", buildings->outline, buildings->count);
    draw_polygons("courtyards", "#e9efe0", courtyards->outline, courtyards->count);
    draw_polygons("junctions", "#6b6f76", junctions->outline, junctions->count);
    printf("<g id='lanes' fill='none' stroke='#6b6f76'>\n");
    for (size_t lane = 0; lane < lanes->count; ++lane) {
        begin_shape("polyline", lanes->shape, lane);
        printf(" stroke-width='%.2f'/>\n", lanes->width[lane] - 0.15);
    }
    printf("</g>\n<g id='walls' stroke='#433' stroke-width='0.4'>\n");
    for (size_t i = 0; i < walls->count; ++i)
        printf("<path d='M%.2f %.2f L%.2f %.2f'/>\n", walls->x1[i], walls->y1[i], walls->x2[i], walls->y2[i]);
    printf("</g>\n");
}

/// Each movement that has a light, in the colour that this shows.
static void draw_lights(ThrongSimulator city) {
    const ThrongMovements* movements = NULL;
    const ThrongSignals* signals = NULL;
    const ThrongLights* lights = NULL;
    must(throng_movements(city, &movements));
    must(throng_signals(city, &signals));
    must(throng_lights(city, &lights));

    printf("<g id='lights' fill='none' stroke-width='0.4'>\n");
    for (size_t i = 0; i < lights->count; ++i) {
        const char letter = signals->state[lights->signal[i]][lights->group[i]];
        const char* colour = letter == 'r' ? "#d33" : "#3d5";
        begin_shape("polyline", movements->shape, lights->movement[i]);
        printf(" stroke='%s'/>\n", letter == 'y' ? "#fb2" : colour);
    }
    printf("</g>\n");
}

static void draw_traffic(ThrongSimulator city) {
    const ThrongVehicles* cars = NULL;
    const ThrongAgents* walkers = NULL;
    must(throng_vehicles(city, &cars));
    must(throng_agents(city, THRONG_WALKER, &walkers));

    printf("<g id='vehicles'>\n");
    for (size_t i = 0; i < cars->count; ++i) {
        printf("<rect transform='translate(%.2f %.2f) rotate(%.1f)' ", cars->x[i], cars->y[i],
               cars->heading[i] * kDegreesInRadian);
        printf("x='%.2f' y='%.2f' width='%.2f' height='%.2f' fill='%s'/>\n", -cars->length[i] / 2,
               -cars->width[i] / 2, cars->length[i], cars->width[i], cars->braking[i] ? "#f64" : "#fff");
    }
    printf("</g>\n<g id='walkers' fill='#249'>\n");
    for (size_t i = 0; i < walkers->count; ++i)
        printf("<circle cx='%.2f' cy='%.2f' r='0.6'/>\n", walkers->x[i], walkers->y[i]);
    printf("</g>\n");
}

int main(int argc, char** argv) {
    const ThrongSetting settings[] = {{"dt", "0.25"}};
    ThrongSimulator city;
    must(throng_open(argc > 1 ? argv[1] : "town", settings, 1, THRONG_WAVES_CPU, &city));
    double start = 0;
    must(throng_time(city, &start));
    for (double now = start; now < start + kSeconds; must(throng_time(city, &now))) must(throng_step(city));

    ThrongBounds box;
    must(throng_bounds(city, &box));
    // SVG counts y downward, and Throng to the north.
    printf(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='%.1f %.1f %.1f %.1f' style='background:#e9efe0'>\n",
        box.min.x, -box.max.y, box.max.x - box.min.x, box.max.y - box.min.y);
    printf("<g transform='scale(1 -1)'>\n");
    draw_town(city);
    draw_lights(city);
    draw_traffic(city);
    printf("</g>\n</svg>\n");
    must(throng_close(city));
    return EXIT_SUCCESS;
}
