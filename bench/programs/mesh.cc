/* A finite-element kernel on a mesh of cubes, written as numeric C++ is: fields in vectors behind
 * accessors, small helpers for the geometry, and loops over elements and nodes. */
#include <array>
#include <cmath>
#include <cstdio>
#include <vector>

struct vector3 {
    double x, y, z;
};

static vector3 operator-(vector3 one, vector3 other)
{
    return {one.x - other.x, one.y - other.y, one.z - other.z};
}

static double triple_product(vector3 a, vector3 b, vector3 c)
{
    return a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) +
           a.z * (b.x * c.y - b.y * c.x);
}

class mesh
{
  public:
    enum { CORNERS = 8 };

    explicit mesh(int edge)
        : corner_lists(size_t(edge) * edge * edge), volumes(corner_lists.size()),
          pressures(corner_lists.size())
    {
        int side = edge + 1;
        for (int axis = 0; axis < 3; axis++) {
            for (auto *field : {&positions, &velocities, &forces})
                (*field)[axis].resize(size_t(side) * side * side);
        }
        for (int node = 0; node < nodes(); node++) {
            const int steps[] = {node % side, node / side % side, node / side / side};
            for (int axis = 0; axis < 3; axis++)
                position(axis, node) = steps[axis];
        }
        for (int element = 0; element < elements(); element++) {
            int first =
                element % edge + side * (element / edge % edge + side * (element / edge / edge));
            for (int i = 0; i < CORNERS; i++)
                corner_lists[element][i] = first + i % 2 + side * (i / 2 % 2 + side * (i / 4));
        }
    }

    int nodes() const
    {
        return static_cast<int>(positions[0].size());
    }
    int elements() const
    {
        return static_cast<int>(volumes.size());
    }
    int corner(int element, int index) const
    {
        return corner_lists[element][index];
    }
    double &position(int axis, int node)
    {
        return positions[axis][node];
    }
    double &velocity(int axis, int node)
    {
        return velocities[axis][node];
    }
    double &force(int axis, int node)
    {
        return forces[axis][node];
    }
    double &volume(int element)
    {
        return volumes[element];
    }
    double &pressure(int element)
    {
        return pressures[element];
    }
    vector3 point(int node)
    {
        return {position(0, node), position(1, node), position(2, node)};
    }

  private:
    std::array<std::vector<double>, 3> positions, velocities, forces;
    std::vector<std::array<int, CORNERS>> corner_lists;
    std::vector<double> volumes, pressures;
};

static double volume_of(const vector3 *at)
{
    vector3 diagonal = at[7] - at[0];
    return (triple_product(diagonal, at[1] - at[0], at[3] - at[5]) +
            triple_product(diagonal, at[4] - at[0], at[5] - at[6]) +
            triple_product(diagonal, at[2] - at[0], at[6] - at[3])) /
           6;
}

static void measure_elements(mesh &grid)
{
    for (int element = 0; element < grid.elements(); element++) {
        vector3 corners[mesh::CORNERS];
        for (int i = 0; i < mesh::CORNERS; i++)
            corners[i] = grid.point(grid.corner(element, i));
        grid.volume(element) = volume_of(corners);
    }
}

static double pressure_at(double volume)
{
    return (1 - volume) / (1 + volume * volume);
}

static void find_forces(mesh &grid)
{
    for (int element = 0; element < grid.elements(); element++)
        grid.pressure(element) = pressure_at(grid.volume(element));
    for (int axis = 0; axis < 3; axis++) {
        for (int node = 0; node < grid.nodes(); node++)
            grid.force(axis, node) = 0;
    }
    for (int element = 0; element < grid.elements(); element++) {
        for (int i = 0; i < mesh::CORNERS; i++) {
            for (int axis = 0; axis < 3; axis++)
                grid.force(axis, grid.corner(element, i)) +=
                    (i >> axis & 1 ? 1 : -1) * grid.pressure(element);
        }
    }
}

static void move_nodes(mesh &grid, double step)
{
    for (int axis = 0; axis < 3; axis++) {
        for (int node = 0; node < grid.nodes(); node++) {
            grid.velocity(axis, node) += grid.force(axis, node) * step;
            grid.position(axis, node) += grid.velocity(axis, node) * step;
        }
    }
}

int main()
{
    mesh grid(24);
    grid.position(0, 0) = -0.3;
    for (int round = 0; round < 800; round++) {
        measure_elements(grid);
        find_forces(grid);
        move_nodes(grid, 0.01);
    }
    std::printf("%.6f\n", grid.volume(1));
    return 0;
}
