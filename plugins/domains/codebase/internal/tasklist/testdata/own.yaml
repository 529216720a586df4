title: A bookshop
description: Sell books by post.
gates:
  - ruff check .
  - {name: tests, run: mvn test, junit: "target/*.xml", timeout: 90 min}
criteria:
  - {text: The tone is the house's, document: docs/Voice.md}
tasks:
  - id: 1.10
    title: Add a basket
    description: |
      Keep it in the session.
      - [ ] not a task
    folders: [shop]
    deliverable: shop/basket.py
    criteria:
      - It survives a reload
      - {text: It adds up, command: pytest tests/test_basket.py}
  - title: Draw the café page
    needs: [1.10]
    optional: true
    may_change: [tests]
    criteria:
      - {page: /cafe, server: npm start, reference: mock.png}
  - {id: post, title: Compare couriers, research: true}
