func.func @argsort(%keys: tensor<2x20000xf32>, %order: tensor<2x20000xi32>) -> tensor<2x20000xi32> {
  %0:2 = "stablehlo.sort"(%keys, %order) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>, %i: tensor<i32>, %j: tensor<i32>):
    %c = stablehlo.compare GT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %c : tensor<i1>
  }) {dimension = 1 : i64} : (tensor<2x20000xf32>, tensor<2x20000xi32>) -> (tensor<2x20000xf32>, tensor<2x20000xi32>)
  return %0#1 : tensor<2x20000xi32>
}
