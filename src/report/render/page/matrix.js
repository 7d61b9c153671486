// What `verify matrix` adds to a result: the two grids and the groups.

function matrixTopics({ matrix, findings }, scope) {
  const gridTopic = (name, grid, axis) =>
    topic(name, grid?.labels, () => [gridLegend(), heatMap(name, grid, { scope, findings, axis })]);
  return matrix && [
    gridTopic("Operation against operation, on one type", matrix.operations, "operation"),
    topic("Groups that may share an address", matrix.groups, (groups) =>
      html("ul", { class: "groups" }, groups.map((group) => html("li", {}, group.join(", "))))),
    gridTopic("Type against type, in one operation", matrix.types, "type"),
  ];
}
