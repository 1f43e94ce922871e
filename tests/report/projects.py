"""Projects that are large or varied enough to show what a small one cannot."""

from tests.shop import WITHOUT_ANCHORS

CONTRACT = "# START_MODULE_CONTRACT\n#   PURPOSE: {}\n#   LINKS: M-DB\n# END_MODULE_CONTRACT\n"


def module_id(path):
    return f"M-{path.replace('/', '-').upper()}"


def of_imports(repo, imports):
    """A module for each file of {"a/b": ["c/d"]}, with all its imports declared."""
    repo.write(
        {
            f"{path}.py": "".join(f"import {each.replace('/', '.')}\n" for each in used) + "X = 1\n"
            for path, used in imports.items()
        }
    )
    modules = {module_id(p): (f"{p}.py", list(map(module_id, used))) for p, used in imports.items()}
    return repo.declare(modules, settings=WITHOUT_ANCHORS)


def large(repo, areas=12, size=15):
    """Each area is a chain, whose modules also use their namesakes in the next two areas."""

    def used_by(area, part):
        near = [(area, part + 1), (area + 1, part), (area + 2, part)]
        return [f"area{a}/part{p}" for a, p in near if a < areas and p < size]

    return of_imports(
        repo, {f"area{a}/part{p}": used_by(a, p) for a in range(areas) for p in range(size)}
    )


def web_application(repo):
    repo.write(
        {
            "server/pyproject.toml": '[project]\nname = "server"\ndependencies = ["fastapi"]\n',
            "server/api/routes.py": """
                from fastapi import FastAPI

                from store.orders import load_orders

                app = FastAPI()


                @app.get("/api/orders")
                def list_orders():
                    return load_orders()
                """,
            "server/store/orders.py": '"""Keeps the orders."""\n\n\n'
            "def load_orders():\n    return []\n",
            "web/package.json": '{"name": "web", "dependencies": {"react-dom": "19"}}',
            "web/pages/home.ts": "import {\n  orders,\n} from '../client/orders'\n\norders()\n",
            "web/client/orders.ts": "export function orders() {\n"
            "  return fetch('/api/orders')\n}\n",
        }
    )
    modules = {
        "M-API": ("server/api", ["M-STORE"]),
        "M-STORE": "server/store",
        "M-PAGES": ("web/pages", ["M-CLIENT"]),
        "M-CLIENT": "web/client",
    }
    return repo.declare(modules, settings=WITHOUT_ANCHORS)
