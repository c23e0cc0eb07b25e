import { translated } from "../text/translated.js"

export const words = translated(
  {
    chart: "Chart",
    badCsv: (row: number) => `Row ${row} of the result has a quotation mark that is not closed properly. See Data.`,
    data: "Data",
    noFigure: "The result is not a Plotly figure: it needs a list of traces under “data”.",
    notMathml: "The result is not well-formed MathML.",
    view: "Result",
    undrawn: (types: string) => `Traces of type ${types} are not drawn here. They are under Data.`,
  },
  {
    chart: "图表",
    badCsv: (row) => `结果第 ${row} 行的引号没有正确闭合，请查看“数据”。`,
    data: "数据",
    noFigure: "结果不是 Plotly 图表：“data”下需要有一个轨迹列表。",
    notMathml: "结果不是格式正确的 MathML。",
    view: "结果",
    undrawn: (types) => `此处不绘制 ${types} 类型的轨迹，可在“数据”中查看。`,
  },
)
