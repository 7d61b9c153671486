// What `verify matrix` adds to a result: the two grids and the groups.

function matrixTopics({ matrix }, scope) {
  const gridTopic = (name, grid) =>
    topic(name, grid?.labels, () => [gridLegend(), heatMap(name, grid, scope)]);
  return matrix && [
    gridTopic("Operation against operation", matrix.operations),
    topic("Groups that may share an address", matrix.groups, (groups) =>
      html("ul", { class: "groups" }, groups.map((group) => html("li", {}, group.join(", "))))),
    gridTopic("Type against type", matrix.types),
  ];
}
