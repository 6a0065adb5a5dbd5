const fs = require('fs');

function price(count) {
  let sum = 0;
  for (let i = 0; i < count; i++)
    sum += i % 7;
  return sum;
}

function checkout() {
  console.time('checkout');
  fs.statSync(__filename);
  price(3e6);
  console.timeEnd('checkout');
}

setTimeout(checkout, 5);
